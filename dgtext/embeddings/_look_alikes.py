"""Real English words that are one typing slip from another, as "trail" is from "trial".

None of them is ever read as a slip. They were found by applying the rules of ``_slips.py`` to the
common words of English: those of WordNet, with their endings, that the news often uses.
"""

_WORDS = """
able acre acres act acts add addiction addition addressees addresses admirers admires ads
adventurers adventures advertisers advertises advisers advises aesthetic aesthetics aft agonies
agonizes alloted allotted alter alteration altercation alternation altitude amiable amicable amp
ample amy anesthetic anesthetics angel angels angle angles announcers announces any apt
archaeological archeological arid arise arises arising arm arrangers arranges art arts automation
automaton awry backing badness baldness bale bard barely barley barn basting batting battling
beaching beakers beast beating beats believers believes bending best bets binding blacking blasting
bleaching bleating blending blinding blooming blot blots boast boasting boating boats bolt bolts
bonding booming boost boots bothers bounding brad brain bran breaching breakers breathes breaths
brian brothers brunt bucking buckling bugle bulge burnt busy buys cackled calm camping cantered
canting canvases canvass care cares carriers carries carte cartons cartoons carve carved carving
cast casual casually cat catchers catches catered cats causal causally celebrity celerity chaffing
chafing chanting chroniclers chronicles cinches clam clamping cleaned cleaning cleansed cleansing
cliches clinches clod clods closest closets clot coast coats code coed cold colds colt compete
competed competes competing compiled complains complaints complete completed completes completing
complied composers composes computers computes concave concertos concerts conclave congenial
congenital consumers consumes contact contacted contacting contacts continent continents contingent
contingents contract contracted contracting contracts corporal corporeal corps couched counties
countries couplers couples coursing cracked cracking crackled crackling crate cratered crave craved
craving created creep cremated crepe crops crouched crowding crowing crowning cruisers cruises cups
curdling cures curling curse cursing cusp dabbing dabbling dad dairy darkling darling das deadlines
deadliness deceased decreased deduced deducing deducted deducting defeated defecated deferent
deferment deigned denoting denting deprivation deprivations deprived depriving derivation
derivations derived deriving deserts designed desserts diary diffusers diffuses dipping discreet
discrete divided dividend divorce divorcee does door doors dose downing drawing drawling dressers
dresses dripping driving drowning ear ears east eats egocentric elan employees employers employes
employs energies energizes enforcers enforces ensuing ensuring era eras escapees escapes est
eternal ever evil evils exist exits expiation expiration explorers explores external faction
factions failing farmed farmer farming fast fat fathered fathers fats fattening favored favoring
feast feathered feathers feats feet fete fiction fictional field fiend filed files fined fired fist
fits fitting fizzled flailing flattening flautist flavored flavoring fleeing fleeting flies
flitting flounder floundering flounders flouting fluting flutist focused focussed foraging forbears
forebears forging form forth founder foundering founders founding foundling fraction fractions
framed framer framing freeing freezers freezes freezing frescoes frescos friction frictional fried
frizzled from froth funding gaining gamblers gambles gantlet gaps garb gasp gasping gauntlet
geocentric gilded ginning glided gobblers gobbles grab graining grander grandeur granting grasping
grating grinning grist grits groping grouping growing growling guerilla guerrilla gust guts handing
handlers handles handless handling hardness harness haunches haunting hoes honestly honesty hose
humanely humanly hunches hunting hurling hurting hurtling immoral immorality immortal immortality
imperial imperil imperious impervious imprudently impudently incest indicated indicted induced
inducted infarction infected infection infections inflected inflection inflections infraction
insiders insides insulated insulating insulted insulting intruders intrudes invaders invades
invitees invites isotopic isotropic jealously jealousy jest jets kidnaped kidnapped lairs last
later lathered latitude lats lean leaning learning leathered liars liberties libertines license
licensee lien liens lighting lightning line lines lion lions loin loins longing lost lots lounging
makings managers manages manes manse mantel mantle manufacturers manufactures map maple markings
marring marrying marshaling marshalling mast masterly mastery mats may mediating meditating mien
mine minuet minute modestly modesty modifiers modifies mooring morality morally morning mortality
mortally motoring mourning nay needles needless nest nesting nestling nets nicest noes nose
notching nothing nuclear observers observes odor odors officers offices ones options orb ordinance
ordnance organizers organizes oust outs overeat overeating overhead overheard overheat overheating
owe own painting pairs panting parings paris partings pasty pat patents patients patsy pattered
patterned payable peaches peasant peasants pectoralis pectorals personae personage pest pets
pettiness pheasant pheasants phosphors phosphorus picking piled pitchers pitches planting playable
pleasant plied plotting politicos politics polo pool popping portions poses posse post potions pots
potting powdered powered preachers preaches preclude prelude prettiness pricing pricking priming
primping princes princess producers produces programed programing programmed programming promoters
promotes propping prostate prostrate publishers publishes purchasers purchases purling purpling
pursuers pursues quiet quite raid raise raises raising ram ranchers ranches rat ratable rateable
rats rattlers rattles reactions reading readying reagents receivers receives recorder redactions
reeling reevaluation regents rehearing rehearsing reigned reigning relaying relieves relieving
relives reliving relying remainder reminder reorder replying researchers researches resides
residues resigned resigning restraining restrains restraints retaining retraced retracted
retraining revaluation revealed revealing reveled reveling revenuers revenues revered reversed
reverted ridding riddling ripping rippling rob rogue roost roots rotating rotting rouge run runs
rust rusting rustling ruts sacking sacred salt salted salts salve salves samplers samples sampling
sandals sanding sang sap sapling sapping satin savings scandals scared scoring scouring scraped
scrapped sealing sear searing seating seeping selling senders sending sentient sentiment sera
serving set setting settlers settles settling severely severly shacked shackled sharing shavings
shearing shedding shifting shippers shipping shooing shooting shopping shredding shunning shutting
shuttling sifting sighing sighting sign signed signers signing signs simulate simulated simulation
sing singed singers singing singling sings sinking sinless sinning sippers sipping sitting sizable
sizeable skilful skilfully skillful skillfully skinless skippers skipping skirmishers skirmishes
slacking slapping slashed slashes slashing slat slated slats slave slaves sleeping slinging
slippers slipping sloe sloping slopping smelling smoldered smoldering smoothed smoothing snag
snapping snubbing snug sobriquet soldered soldering soldiering soldierly soldiery sole solidly
somber sombre soothed soothing sopping sorting soubriquet spa spares sparing sparked sparkled
sparring sparse spattered spelling spenders spending spinning spitting splashed splashes splashing
splattered splitting sporting spouted spouting sprouted sprouting stabilizers stabilizes stacking
stain stained staining standing stapling staring starring started starting startled startling
starving stating statues statuses statutes stealing steamed steamer steaming stimulate stimulated
stimulation stinging stinking stolidly stopped stopping storing storming straightaway straightway
strained straining stranding streamed streamer streaming stringing striped stripped stropped
stropping studios studious stunning sturgeon sub subbing submariners submarines sue sued sues suing
sung sunning suppliers supplies surgeon swearing sweating sweeping swelling swerving swinging
tacking tampering tapering tapping tasting teachers teaches theatergoer theatregoer there thickest
thicket thickets thinkers thinning thorough threading three thrilled through thrusting tickets tide
tied tiers tilted timber timbre tinkers tinkling tinning tipping tired tires titer titled titre
toasting topical topping toppling tow tracing tracking trading trail trails tramped trampled
transfered transferred transit transmit trapping treading treasures treasuries treaties treatise
trial trials tried tries trilled tripping tropical trucking trusting tucking twinkling two unasked
unclear underlie underline underling underlying unformed uniformed unite united unmasked untie
untied urn urns usb use used uses using utopians utopias vanishes varnishes veer veil veils
vertebrae vertebrate vies villagers villages vise wagging waggling waist waits wakened wakening
wangled warp wary watchers watches weakened weakening wearing wearying weighed weighing weighted
weighting wheedled wheeled windless winless woe won workable worktable wrangled wrap wrist writhing
writing writs
"""

LOOK_ALIKES = frozenset(_WORDS.split())
