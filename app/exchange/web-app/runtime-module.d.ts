/** scripts/web-app-plugin.ts makes this module. */
declare module 'virtual:web-app-runtime' {
  /** Where the zip of an exported app's runtime is, from the page. */
  export const runtimeFile: string;
}
