// Loaded into Electron ahead of the app. It notes two frames, prints their times and quits, with no debugger attached.
const { app } = require('electron');

/** Runs in the page: waits for the first screen, opens the first repository as a user would, and waits for its table. */
async function watchFrames() {
  const painted = (selector) =>
    new Promise((done) => {
      const look = () => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        // A task queued during a frame runs once that frame has been painted.
        requestAnimationFrame(() => setTimeout(() => done(Date.now())));
      };
      const observer = new MutationObserver(look);
      observer.observe(document, { subtree: true, childList: true });
      look();
    });
  const screen = await painted('.needs-you');
  document.querySelector('.sidebar-list button').click();
  return { screen, table: await painted('[role=row][aria-selected]') };
}

app.once('browser-window-created', (_event, { webContents }) => {
  webContents.once('dom-ready', async () => {
    console.log(JSON.stringify(await webContents.mainFrame.executeJavaScript(`(${watchFrames})()`)));
    app.quit();
  });
});
