/** Opens the browser's picker. If the person cancels it, there are no files. */
export function chooseFiles(options: {
  multiple?: true;
  accept?: string;
  webkitdirectory?: true;
}): Promise<File[]> {
  const picker = Object.assign(document.createElement('input'), { type: 'file', ...options });
  return new Promise((resolve) => {
    picker.onchange = picker.oncancel = () => resolve([...(picker.files ?? [])]);
    picker.click();
  });
}
