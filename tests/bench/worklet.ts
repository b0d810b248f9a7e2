/** In the page: runs a script in each worklet's scope, before the worklet's own. */
export function addBeforeWorklet(source: string) {
  if (!isSecureContext) return;
  const { addModule } = Worklet.prototype;
  Worklet.prototype.addModule = async function (url) {
    await addModule.call(
      this,
      URL.createObjectURL(new Blob([source], { type: 'text/javascript' })),
    );
    return addModule.call(this, url);
  };
}
