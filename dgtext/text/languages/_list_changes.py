"""What dgtext changes in the published stop lists, by language code. It is model-labelled."""

# The nouns, full verbs and adjectives that a list holds. A text can be about them.
CONTENT_WORDS: dict[str, str] = {
    "af": "dag gesê kom sien",
    "ar": (
        "اطار اعادة اعلنت اكد الاخيرة الذاتي السابق الماضي المقبل الوقت ايار ايام برس "
        "حار راح رجع زيارة سنة سنوات شخصا صباح صفر عام عاما عامة عدد عين قال قوة لقاء "
        "للامم لوكالة مايو مساء مليار مليون نهاية واضاف واضافت واكد واوضح وقال وقالت "
        "وقف يوم"
    ),
    "bg": (
        "автентичен бивш бивша бившо благодаря взема внимава време главен главна главно "
        "глас година години годишен ден дни добра добре добро добър евтин еднаква "
        "еднакви еднакъв екип живот забавям заспал иска каза лесен лесно лош мек месец "
        "мокър момента направи нов нова нови новина прави равен равна син смях харесва "
        "хиляди часа юмрук"
    ),
    "bn": (
        "উত্তর কাজ কাজে কোটি চালু চেষ্টা জানতে জানা দিন দেখতে দেখা নতুন প্রাথমিক "
        "বক্তব্য বিশেষ বিষয়টি ব্যবহার লক্ষ শুরু সাধারণ স্পষ্ট হাজার"
    ),
    "ca": (
        "consegueixo conseguim conseguir consigueix consigueixen consigueixes llarg mal "
        "mode sabem saben saber sabeu sap saps semblant semblants veu últim ús"
    ),
    "cs": (
        "chut' chuti clanek clanku clanky den design dobrý děkovat email napiste "
        "napište nove novy nové nový pozdě strana tema tipy téma večer zpravy zprávy "
        "článek článku články"
    ),
    "de": "weg",
    "el": "αληθεια αργα αριστερα γρηγορα κακα καλα σωστα χαμηλα ψηλα ωραια",
    "eo": "bonan doktoro feliĉan",
    "es": "estado estados sentid sentida sentidas sentido sentidos siente sintiendo",
    "fa": (
        "آباد استفاده اعلام امور انجام بخش بزرگ بهتر بهترين تازه جديد جدید جريان جریان "
        "جلوگيري خدمات خلاصه خوب دیر راحت راه رسید روز روزانه زمان زمینه زود ساخته "
        "سالانه سعي عمل عنوان فكر کامل گروهي مجانی مختلف مدت مردم موارد ميليارد ميليون "
        "نام نشان نگاه نوع وضع ویژه"
    ),
    "fi": (
        "aika aikaa aikaan aikajen aloitamme aloitan aloitat aloitatte aloitettava "
        "aloitettu aloitimme aloitin aloitit aloititte aloittaa aloitti aloittivat "
        "antaa antoi apu asia asiaa asian asiasta asiat asioiden asioihin asioita avun "
        "helposti hitaasti hyvien hyviin hyviksi hyville hyviltä hyvin hyvinä hyvissä "
        "hyvistä hyviä hyvä hyvät hyvää jää kannattaa kiitos mahdollista nopeammin "
        "nopeasti nopeiten oikea oikein paremmin parempi parhaiten pieneen pieneksi "
        "pienelle pienellä pieneltä pienempi pienestä pieni pienin poikki suuren suuret "
        "suuri suuria suurin suurten tavoitteena tuntuu uudeksi uuden uudet uusi uusia "
        "uusien uusinta uuteen uutta vaikea vaikean vaikeat vaikeilla vaikeille "
        "vaikeilta vaikeissa vaikeista vasen vuoden vuosi vuosien vuosina vuotta"
    ),
    "fr": "avions",
    "hi": "घर वर्ग साबुत निहायत",
    "hu": (
        "bal búcsú cikk cikkek cikkeket elmondta jobban jó jól keressünk kész késő "
        "későn lassan lehetetlen lehetőség mondta nagy nagyobb napot rosszul szépen "
        "teljes új újabb év évben éve évek éves évi évvel"
    ),
    "id": (
        "akhir awal bagian baik bapak baru bekerja benar berakhir berlebihan besar "
        "betul bulan cara caranya datang dekat digunakan dijawab dikerjakan gunakan "
        "hari ibu ingat jauh jawab jawaban jelas jumlah jumlahnya kasus keadaan kecil "
        "keinginan keluar kembali keterlaluan lama masalah masalahnya menambahkan "
        "menanti mengerjakan menggunakan menjawab minta naik panjang penting percuma "
        "persoalan pertanyaan pihak rasa rasanya siap soal tahun tambah tanya tempat "
        "tepat tinggi umum waktu waktunya"
    ),
    "ko": (
        "구토하다 기준으로 놀라다 도달하다 도착하다 비슷하다 삐걱거리다 시각 시간 "
        "시작하여 아이 오르다 이용하여 좋아 타다 토하다"
    ),
    "mr": "काम कोटी निर्ण्य परयतन पाटील माहिती मुबी लाख व्यकत सुरू हजार",
    "pl": "dobrze godz kierunku lat możliwe nowe roku sposób tel zł",
    "ro": (
        "acord bine bucur bună capat caut dată drept fata frumos halbă mare nevoie "
        "noroc nou noua nouă spate timp vreme zi"
    ),
    "ru": "лучше хорошо",
    "sl": (
        "april avgust dan datum december dober dobra dobri dobro dolg dolga dolgi "
        "februar januar julij junij kratek kratka kratke kratki lahka lahke lahki lep "
        "lepa lepe lepi lepo leto maj majhen majhna majhni marec mesec narobe nedelja "
        "november odprt odprta odprti oktober petek poln polna polni polno ponedeljek "
        "prazen prazna prazno primer pripravljen pripravljena pripravljeni september "
        "slab sobota sreda srednja srednji stran stvar težak težka težki težko torek "
        "velik velika veliki visok visoka visoke visoki zaprta zaprti zaprto četrtek"
    ),
    "so": "albaabkii",
    "sw": "kubwa mdogo mkubwa muda sauti watu",
    "th": "ผล วัน ส่ง เปิด เปิดเผย",
    "tl": "katiyakan mahusay panahon paraan",
    "vi": (
        "biết bài bản bộ cao cha chuyện cuộc cây cơ hỏi làm lớn mới ngày ngọt người nhà "
        "nhận nói năm nền quyết răng sạch số thanh tháng toà việc đi"
    ),
    "yo": "ọjọ́ ńlá",
    "zh": (
        "人 会 做 光 分 区 地 大 好 小 年 开始 当地 打 日 时 月 本地 点 用 看 秒 管 结果 对比 替代"
    ),
    "zu": "kahle",
}

# Common function words that a short list lacks.
MISSING_WORDS: dict[str, str] = {
    "de": (
        "beim darauf darum denen deshalb konnte kannst mehr müssen schon seit sowie vorm warum "
        "wann wer worden wurde wurden wäre hätte"
    ),
    "es": (
        "aquel aquella aquello aquí así aunque cada cualquier cuál cuándo cómo después dónde "
        "haber hacia luego mientras misma mismo mucha muchas podemos podría puede pueden puedo "
        "pues quién según ser si sido sino solo tan toda todas tras unas usted ustedes"
    ),
    "fr": (
        "a alors après aussi autre autres avant avoir car ceci cela celle celles celui cet "
        "cette ceux chaque chez comme comment contre depuis doit donc dont elles encore entre "
        "ici leurs lors ni où parce pendant peu peut peut-être peuvent peux plus pourquoi puis "
        "quand quel quelle quelles quels quoi sans selon si sous tous tout toute toutes très "
        "vers ça être"
    ),
    "it": (
        "alcune alcuni altra altre altri altro ancora avere dopo essere fra già mentre molto "
        "ogni oppure però poi possono posso può qua qui quando quel quindi senza stata stati "
        "tutta tutte"
    ),
    "ms": ("bahawa iaitu kerana mahu sahaja sebarang selepas"),
    "nl": (
        "hebt jij jullie mag moeten onze sinds tussen waar waarom wanneer we wel welke werden "
        "wij zullen"
    ),
    "pt": (
        "ainda algum alguma algumas alguns aqui assim cada desde durante então onde outra "
        "outras outro outros pode podem porque posso sido sobre ter toda todas todo todos tão "
        "têm umas uns vai"
    ),
    "ru": (
        "весь вся всё ваш ваша ваше ваши ещё её которая которого которое которой которые "
        "который которых мое мои моё наш наша наше наши очень почему свои свой также эта этих "
        "это"
    ),
    "tr": ("bir değildir olan olarak oldu olduğu olduğunu olur sonra önce"),
}

# The function words that lose their last vowel, and join the next word with an apostrophe.
ELIDED_WORDS: dict[str, str] = {
    "ca": "d l m n s t",
    "fr": "c d j l m n s t qu jusqu lorsqu puisqu quoiqu",
    "ga": "b d m",
    "it": (
        "c d l m n s t v gl un all coll dall dell nell sull agl dagl degl negl sugl "
        "anch com cos dov nessun quell quest senz tutt"
    ),
}
