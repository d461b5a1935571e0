// What happens if the page's script fails: a screen reloads itself every few seconds, and any other
// page says what is wrong. This is ES5, so that it runs in browsers that the rest is too new for.

(function () {
  var RELOAD_SECONDS = 4;
  var LOADING_SECONDS = 8;
  var seconds = 0;
  var failed = false;

  function isBroken() {
    var hasHadTime = document.readyState === "complete" || seconds >= LOADING_SECONDS;
    return failed || (hasHadTime && !document.body.hasAttribute("data-running"));
  }

  // A reload while the server is away would end on the browser's error page, and stay there.
  function reloadIfServed() {
    var request = new XMLHttpRequest();
    request.onload = function () {
      location.reload();
    };
    request.open("HEAD", location.pathname);
    request.send();
  }

  addEventListener("error", function (event) {
    if (String(event.filename).indexOf(location.host) >= 0) failed = true; // not an extension's
  });
  addEventListener("unhandledrejection", function () {
    failed = true;
  });

  setInterval(function () {
    seconds += 1;
    var banner = document.getElementById("broken"); // a screen has none
    if (banner) banner.hidden = !isBroken();
    else if (seconds % RELOAD_SECONDS === 0 && isBroken()) reloadIfServed();
  }, 1000);
})();
