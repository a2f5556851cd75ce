// Tells a browser that is too old so. It is written in ES5, which any browser can read.
// The script tag's data-needs may name more globals that must exist.
(function () {
  var needs = ["HTMLDialogElement", "PointerEvent", "AbortSignal"];
  var script = document.currentScript;
  var more = script && script.getAttribute("data-needs");
  var present = needs.concat(more ? more.split(" ") : []).every(function (name) {
    return window[name];
  });
  if (present && AbortSignal.timeout && [].at) return;

  document.addEventListener("DOMContentLoaded", function () {
    var heading = document.createElement("h2");
    var advice = document.createElement("p");
    var notice = document.createElement("main");
    heading.textContent = "This browser is too old for Rearguard";
    advice.textContent =
      "Update it, or use another: Safari 16.4 (iOS 16.4), Chrome 112, Firefox 121, or any later. " +
      "If it is that new already, a setting such as Lockdown Mode has switched off something that Rearguard needs.";
    notice.className = "narrow stack";
    notice.setAttribute("role", "alert");
    notice.appendChild(heading);
    notice.appendChild(advice);
    // The other scripts may still run, and expect to find their parts of the page.
    for (var part = document.body.firstElementChild; part; part = part.nextElementSibling) part.hidden = true;
    document.body.appendChild(notice);
  });
})();
