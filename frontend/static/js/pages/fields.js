/**
 * A form's fields as the API's JSON. A dot in a name nests, an empty field is left out, and a later field
 * of the same name replaces an earlier one. `data-type` is json, percent, settings (NAME=VALUE lines),
 * clearable (sent even when empty), or item (a checkbox whose value joins a list).
 * @param {HTMLFormElement} form
 */
export function formJson(form) {
  /** @type {Record<string, any>} */
  const body = {};
  for (const field of /** @type {HTMLInputElement[]} */ ([...form.elements])) {
    if (!field.name || field.matches(":disabled")) continue;
    const [outer, inner] = field.name.split(".");
    if (inner) body[outer] ??= {};
    const [holder, name] = inner ? [body[outer], inner] : [body, outer];
    const value = fieldValue(field, holder[name]);
    if (value !== undefined) holder[name] = value;
  }
  return body;
}

/**
 * @param {HTMLInputElement} field
 * @param {any} earlier
 */
function fieldValue({ type, value, checked, dataset }, earlier) {
  if (dataset.type === "item") return checked ? [...earlier, value] : earlier;
  if (type === "checkbox") return checked;
  if (value === "" && dataset.type !== "clearable") return undefined;
  if (dataset.type === "json") return JSON.parse(value);
  if (dataset.type === "percent") return Number(value) / 100;
  if (dataset.type === "settings") {
    const lines = value.split("\n").filter((line) => line.trim());
    const pairs = lines.map((line) => line.split("=")).map(([name, ...rest]) => [name, rest.join("=")]);
    return Object.fromEntries(pairs.map((pair) => pair.map((part) => part.trim())));
  }
  return type === "number" ? Number(value) : value;
}
