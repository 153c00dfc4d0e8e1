// The second reader: a language model that the user names.

/** @import { Child } from "../../reports/page/dom.js" */
/** @import { BenchScene } from "./types.js" */
import { actions, button, counted, el, note } from "../../reports/page/dom.js";
import { field, formDialog, textInput } from "./forms.js";
import { command, sendEdit } from "./server.js";

const USUAL_BUDGET = 300;

/** @type {(scene: BenchScene) => Child[]} */
export function modelView({ book: { bench, report } }) {
  const withdraw = () => sendEdit({ type: "withdraw" });
  return [
    el("h2", {}, "A second reader"),
    note(
      bench.ofModel[0] ??
        "A language model can judge the doubtful texts for you, and word the findings. Your own answers outrank it.",
    ),
    actions(
      button("llm", () => modelDialog(report.nTexts), "", "Ask a language model"),
      bench.ofModel.length > 0 && button("withdraw", withdraw, "", "Withdraw its answers"),
    ),
  ];
}

/** @param {number} nTexts */
function modelDialog(nTexts) {
  const url = textInput("url", "", {
    type: "url",
    required: true,
    placeholder: "http://localhost:11434/v1",
  });
  const budget = textInput("budget", String(USUAL_BUDGET), {
    type: "number",
    min: 0,
    required: true,
  });
  const notice = el("p", { className: "warning", role: "status" });
  const tell = () => {
    const count = counted(Math.min(Number(budget.value), nTexts), "text");
    notice.textContent = `This sends up to ${count} with their questions, the themes, and some passages to word, to ${url.value || "that address"}. No other column is sent.`;
  };
  url.oninput = budget.oninput = tell;
  tell();
  formDialog(
    "Ask a language model",
    "Send the texts",
    ({ text }) =>
      command("llm", {
        name: text("model"),
        url: text("url"),
        budget: Number(text("budget")),
        language: text("language"),
      }),
    el(
      "div",
      { className: "fields" },
      field("Model", textInput("model", "", { required: true, placeholder: "qwen3" })),
      field("Address", url, "A key is taken from DGTEXT_LLM_KEY, as it was when you ran dgtext."),
      field("The most texts to send", budget),
      field(
        "Language of its wordings",
        textInput("language", "", { placeholder: "That of the texts" }),
      ),
    ),
    notice,
  );
}
