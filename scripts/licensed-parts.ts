/** Another project's work inside a package, whose own licence files do not speak for it. */
export interface Part {
  what: string;
  holder: string;
  /** SPDX identifiers. */
  licences: string[];
  source: string;
}

const part = (what: string, holder: string, licence: string, source: string): Part => ({
  what,
  holder,
  licences: licence.split(', '),
  source,
});

const xiph = 'Xiph.Org Foundation';
const wasmDecoders = [
  part(
    'wasm-audio-decoders and simple-yenc',
    'Ethan Halsall',
    'MIT',
    'https://github.com/eshaz/wasm-audio-decoders',
  ),
  part('puff', 'Mark Adler', 'Zlib', 'https://github.com/madler/zlib'),
];
const codecParser = part(
  'codec-parser',
  'Ethan Halsall',
  'LGPL-3.0-only',
  'https://github.com/eshaz/codec-parser',
);

/** By the package that holds them. Read this again when one of those packages is upgraded. */
export const partsOf: Record<string, Part[]> = {
  '@grame/faustwasm': [
    part(
      'The Faust compiler, changed as the top of libfaust-wasm.js says',
      'GRAME',
      'LGPL-2.1-or-later',
      'https://github.com/grame-cncm/faust',
    ),
    part(
      'The Faust libraries, shipped as source. Each states which terms apply to it',
      'GRAME, Julius O. Smith III and the authors that they name',
      'LGPL-2.1-or-later, STK-4.3, MIT, Apache-2.0, BSD-3-Clause, ISC, LGPL-3.0-only, GPL-2.0-or-later, GPL-3.0-only, AGPL-3.0-only',
      'https://github.com/grame-cncm/faustlibraries',
    ),
  ],
  '@viz-js/viz': [
    part('Viz.js', 'Michael Daines', 'MIT', 'https://github.com/mdaines/viz-js'),
    part(
      'Graphviz',
      'AT&T Intellectual Property and contributors',
      'EPL-2.0',
      'https://gitlab.com/graphviz/graphviz',
    ),
    part(
      'Expat',
      'Thai Open Source Software Center Ltd, Clark Cooper and the Expat maintainers',
      'MIT',
      'https://github.com/libexpat/libexpat',
    ),
  ],
  '@audio/decode-mp3': [
    ...wasmDecoders,
    part('mpg123', 'The mpg123 project', 'LGPL-2.1-only', 'https://www.mpg123.de'),
  ],
  '@audio/decode-flac': [
    ...wasmDecoders,
    codecParser,
    part('libFLAC', `Josh Coalson and the ${xiph}`, 'BSD-3-Clause', 'https://xiph.org/flac'),
  ],
  '@audio/decode-vorbis': [
    ...wasmDecoders,
    codecParser,
    part('libvorbis and libogg', xiph, 'BSD-3-Clause', 'https://xiph.org/vorbis'),
  ],
};
