// All of the page's contact with whatever runs the app. The static site has a host.js of its own,
// so no other script may use fetch, location or history.

export const request = (address, options) => fetch(address, options);

export const address = () => new URL(location);

export const setAddress = (to, remember = false) => history[remember ? "pushState" : "replaceState"](null, "", to);

// Goes to another page. Here that ends this one, so the promise is never kept.
export function visit(to) {
  location.assign(to);
  return new Promise(() => {});
}

// The name under which the browser keeps something of the app's.
export const storageKey = (name) => name;

// A page that Back brings out of the browser's memory may still think that it is leaving.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
