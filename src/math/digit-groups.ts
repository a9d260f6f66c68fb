const SPACED_GROUPS = /(?<![\d./])[1-9]\d{0,2}(?:[ \u00a0\u2007\u2009\u202f]\d{3})+(?!\d)/g;

function regrouped(text: string, separator: string, isOneNumber: (groups: string, after: string) => boolean): string {
  return text.replace(SPACED_GROUPS, (groups: string, at: number) =>
    isOneNumber(groups, text.slice(at + groups.length, at + groups.length + 2))
      ? groups.replace(/\D/g, separator)
      : groups,
  );
}

/** Joins thousands that can be nothing else: a group starts with 0, as in `1 000`, or the space is thin or no-break. */
export function joinSureGroups(text: string, separator = ""): string {
  return regrouped(
    text,
    separator,
    (groups, after) => /\D0/.test(groups) || !(groups.includes(" ") || after[0] === "/"),
  );
}

/** Also joins `1 200`, for where one number is expected. `2 100/200` and `3 100-dollar bills` are left. */
export function joinLikelyGroups(text: string): string {
  return regrouped(text, "", (_, after) => !/^(?:\/\d|-[a-z])/.test(after));
}
