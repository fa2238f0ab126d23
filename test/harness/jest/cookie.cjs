module.exports = globalThis.requireNatively('cookie', 'light-my-request');
