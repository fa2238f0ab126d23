// One file, so that both share a shop. The protocols come last, since they end by using up the guesses.
import './moving-in.js';
import './protocols.js';
