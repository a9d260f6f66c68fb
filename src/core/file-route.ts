/** The route of a workspace file, for the terminal client and the page. */
export function fileRoute(path: string): string {
  return `/api/files${path.split("/").map(encodeURIComponent).join("/")}`;
}
