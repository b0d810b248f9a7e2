declare module 'virtual:faust-folder' {
  /** Where the compiler's files are, from the page. scripts/faust-plugin.ts puts them there. */
  const folder: string;
  export default folder;
}
