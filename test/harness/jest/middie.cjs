module.exports = globalThis.requireNatively('@fastify/middie', '@nestjs/platform-fastify');
