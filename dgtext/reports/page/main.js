// The start of the page as a file, which holds its data.

import { App } from "./app.js";
import { withData } from "./packed.js";
import { ignoreSecondClicks } from "./presses.js";

ignoreSecondClicks();
withData(({ texts, coding }) => new App(texts, coding).restore());
