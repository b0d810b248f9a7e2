import { findCalls, spanText } from '../../shared/engine/compiler/syntax/calls';
import { splice, tokenize } from '../../shared/engine/compiler/syntax/lexer';
import { compileService } from '../support/faust';

/** A model's choice of 100 functions in common use, called rightly, by how many signals they take. */
const commonCalls = [
  `os.osc(freq) os.oscsin(440) os.osci(220) os.oscrs(freq) os.sawtooth(freq) os.square(110)
   os.triangle(freq) os.pulsetrain(freq,0.3) os.lf_saw(2) os.lf_triangle(0.5) os.lf_squarewave(4)
   os.lf_sawpos(1) os.lf_imptrain(8) os.phasor(1,freq) os.oscp(freq,0.5) os.CZsaw(0.5,0.2)
   no.lfnoise(5) no.sparse_noise(20) no.multinoise(2) en.adsr(0.01,0.2,0.7,0.5,gate)
   en.adsre(0.01,0.2,0.7,0.5,gate) en.ar(0.005,0.3,gate) en.are(0.005,0.3,gate) en.asr(0.01,0.8,0.5,gate)
   en.smoothEnvelope(0.05,gate) ba.midikey2hz(60) ba.hz2midikey(freq) ba.db2linear(-6) ba.linear2db(0.5)
   ba.semi2ratio(7) ba.sec2samp(0.25) ba.tau2pole(0.01) ba.pulse(12000) ba.beat(120) ba.if(gate,0.2,0.8)
   ba.take(2,(3,5,7)) ba.countup(100,gate) sy.dubDub(freq,800,3,gate) sy.combString(freq,0.5,gate)
   sy.kick(50,0.02,0.001,0.3,2,gate) pm.djembe(60,0.3,0.5,0.8,gate)`,
  `fi.lowpass(2,1000) fi.highpass(2,cutoff) fi.bandpass(2,300,3000) fi.bandstop(2,300,3000)
   fi.resonlp(cutoff,4,1) fi.resonhp(cutoff,4,1) fi.resonbp(800,10,0.5) fi.notchw(100,3000)
   fi.peak_eq(6,1000,200) fi.peak_eq_cq(6,1000,2) fi.low_shelf(-6,200) fi.high_shelf(3,5000)
   fi.lowshelf(3,-6,200) fi.dcblockerat(20) fi.pole(0.9) fi.zero(0.5) fi.tf2(0.2,0.4,0.2,-0.3,0.1)
   fi.allpass_comb(1024,300,0.6) fi.fb_comb(1024,300,1,0.7) fi.fb_fcomb(1024,300.5,1,0.7)
   fi.svf.lp(cutoff,2) ve.moog_vcf(0.5,cutoff) ve.moogLadder(0.4,2) ve.korg35LPF(0.4,2)
   ve.diodeLadder(0.4,2) ve.crybaby(0.5) ve.autowah(0.7) de.delay(48000,12000) de.fdelay(48000,1200.5)
   de.sdelay(48000,512,12000) ef.echo(2,0.25,0.5) ef.cubicnl(0.6,0) ef.transpose(1024,256,7)
   ef.gate_mono(-40,0.001,0.1,0.05) ef.speakerbp(130,5000) re.mono_freeverb(0.8,0.5,0.4,23)
   co.compressor_mono(4,-20,0.01,0.1) an.amp_follower(0.1) an.amp_follower_ar(0.01,0.1)
   an.rms_envelope_rect(0.05) si.smooth(0.999) si.polySmooth(gate,0.999,1) ba.sAndH(gate) ba.latch(gate)
   ba.downSample(8000) ba.bypass1(gate,fi.dcblocker) sp.panner(0.3) sp.spat(4,0.2,0.8)
   pm.modeFilter(freq,2,0.5) pf.flanger_mono(512,100,1,0.5,0) it.remap(-1,1,200,2000)`,
  `re.stereo_freeverb(0.8,0.5,0.4,23) re.zita_rev1_stereo(40,200,6000,3,2,48000)
   co.compressor_stereo(4,-20,0.01,0.1) ef.stereo_width(0.5) si.interpolate(0.3) si.bus(2)
   ba.selectn(2,gate) ro.cross(2)`,
].flatMap((calls, inputs) => calls.split(/\s+/).map((call) => ({ call, inputs })));

/** A program that compiles, and the index among its calls of the one to get wrong. */
export interface Subject {
  code: string;
  call: number;
}

/** Each common call as a stage of a small patch, on a line of its own. */
export const commonSubjects: Subject[] = commonCalls.map(({ call, inputs }) => {
  const code = `import("stdfaust.lib");
freq = hslider("freq", 220, 20, 2000, 1);
cutoff = hslider("cutoff", 1200, 50, 9000, 1);
gate = button("gate");
sound =${['', ' no.noise :', ' no.noise, no.noise :'][inputs]}
  ${call}
  :> *(0.5);
process = sound <: _, _;`;
  return {
    code,
    call: findCalls(tokenize(code)).findIndex(({ name }) => call.startsWith(`${name}(`)),
  };
});

export interface Miscall {
  code: string;
  name: string;
  line: number;
  kind: 'few' | 'many';
  /** The call as it is written now. */
  wrong: string;
}

/** The program with each argument of the call left out in turn, and last with one too many. */
export function miscall({ code, call }: Subject): Miscall[] {
  const tokens = tokenize(code);
  const { name, args, first, end } = findCalls(tokens)[call];
  const texts = args.map(([from, to]) => spanText(code, tokens.slice(from, to)));
  return [...texts.map((_, at) => texts.toSpliced(at, 1)), [...texts, '0.5']].map((changed) => {
    const wrong = changed.length > 0 ? `${name}(${changed.join(', ')})` : name;
    return {
      code: splice(code, [{ start: tokens[first].start, end, text: wrong }]),
      name,
      line: tokens[first].line,
      kind: changed.length < texts.length ? 'few' : 'many',
      wrong,
    };
  });
}

export const compileText = (code: string, files = {}) =>
  compileService.compile({ filename: 'a.dsp', code, files });

/**
 * `taught`: the message names the function and stands on its line, and the hint shows its usage.
 * `mended`: the program compiles once the call is written as the hint says.
 */
export async function judge({ code, name, line, wrong }: Miscall) {
  const compiled = await compileText(code);
  if (compiled.ok) return { compiles: true };
  const [found] = compiled.diagnostics;
  const taught =
    found.line === line && found.message.includes(name) && found.hint.includes('Usage: ');
  const [, fix] = /^Write (.*?)(?:, with your own|\. Usage)/.exec(found.hint) ?? [];
  const at = code.indexOf(wrong, code.split('\n', line - 1).join('\n').length);
  const followed = fix && splice(code, [{ start: at, end: at + wrong.length, text: fix }]);
  const mended = taught && followed !== undefined && (await compileText(followed)).ok;
  return { compiles: false, taught, mended, errors: compiled.errors };
}
