module.exports = globalThis.requireNatively('content-disposition', '@fastify/static');
