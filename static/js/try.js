// The page for a pasted text opens at the action's title, and highlights as the workbench does.

import { jump } from "./text.js";

jump("title");
