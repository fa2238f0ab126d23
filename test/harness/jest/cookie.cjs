const cookie = globalThis.requireNatively('cookie', 'light-my-request');

// Named one by one, so that an import() finds them too.
exports.parseCookie = cookie.parseCookie;
exports.parseSetCookie = cookie.parseSetCookie;
exports.stringifyCookie = cookie.stringifyCookie;
exports.stringifySetCookie = cookie.stringifySetCookie;
