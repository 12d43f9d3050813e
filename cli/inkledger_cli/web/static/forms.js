// Reads a generated form as an order, and works its pads.

function valueOf(field) {
  const inputs = [...field.querySelectorAll("input, select")];
  if (field.dataset.widget === "flag") return inputs[0].checked || undefined;
  let values = inputs
    .flatMap((input) => (input.selectedOptions ? [...input.selectedOptions] : [input]))
    .filter((input) => input.checked || !["radio", "checkbox"].includes(input.type))
    .map((input) => input.value);
  const many = "many" in field.dataset;
  if (many && field.dataset.widget === "text") values = values.flatMap((text) => text.split(","));
  values = values.map((text) => text.trim()).filter(Boolean);
  if (field.dataset.widget === "number") values = values.map(Number);
  if (!values.length) return undefined;
  return many || "pair" in field.dataset ? values : values[0];
}

export function fieldsOf(form) {
  const fields = [...form.querySelectorAll("[data-field]")];
  return Object.fromEntries(fields.map((field) => [field.dataset.field, valueOf(field)]));
}

export const unanswered = (form) =>
  [...form.querySelectorAll("[data-required]")].find((field) => valueOf(field) === undefined);

export function orderOf(form) {
  const { order, command, within } = form.dataset;
  const mark = (name) => form.querySelector(`[data-mark=${name}]`);
  if (order) return { ...JSON.parse(order), override: mark("override").value };
  const made = command ? { ...JSON.parse(command), ...fieldsOf(form) } : null;
  const note = mark("note")?.value.trim();
  const marks = { note: note || null, star: mark("star").checked, secret: mark("secret").checked };
  if (!within) return { command: made, ...marks };
  const correction = { ...JSON.parse(within), command: made, ...marks };
  // To an amendment, an empty note means "remove the old one".
  if (correction.is === "Amend") correction.note = note;
  return { command: correction, dry_run: Boolean(made) };
}

// Each tap on a symbol adds one of it to the words, which can still be typed.
export function addSymbol(input, symbol) {
  const pattern = new RegExp(`(?:(\\d+)\\s*)?${symbol.slice(0, -1)}\\w*`, "i");
  const text = input.value.trim().replace(/^blank$/i, "");
  if (symbol === "blank") input.value = symbol;
  else if (pattern.test(text)) input.value = text.replace(pattern, (_, n) => `${+(n ?? 1) + 1} ${symbol}`);
  else input.value = `${text && `${text}, `}1 ${symbol}`;
}
