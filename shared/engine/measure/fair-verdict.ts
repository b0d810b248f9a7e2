// Before a patch is called broken, it is played in the other ways that its take leaves open.
import type { Issue } from '../../contract/tools/report';
import { isBroken } from '../analysis/summary';
import { type Control, isSwitch, listControls, listMeters } from '../player/controls';
import type { RenderJob } from '../player/render';
import { faintDb, findControlInputs } from './control-inputs';
import { explainSilence, findSound } from './remedies';
import { faultInCode } from './silence';
import { type OpenChoices, TakeTester } from './take-tester';
import { renderAndReport } from './verdict';

const setsDisplay = ({ label }: Control) =>
  /fall|decay|release|hold|speed|window|averag|integrat|ballistic|reference/i.test(label);

/** A patch that only shows its inputs. With any other slider, its silence could be a gain that fails. */
const isMeter = ({ program }: RenderJob) =>
  program.process.description.inputs > 0 &&
  listMeters(program).length > 0 &&
  listControls(program).every((it) => isSwitch(it) || setsDisplay(it));

function explain(tester: TakeTester, silence: Issue): Issue {
  if (isMeter(tester.job)) {
    const message = 'It is a meter: it has inputs and bargraphs, and its outputs are silent.';
    const hint = 'To pass the sound on as well, end each channel with attach(x, x : its bargraph).';
    return { ...silence, severity: 'info', message, hint };
  }
  const { cause, isExhausted } = explainSilence(tester);
  if (cause) return { ...silence, hint: cause };
  const tried = 'None of the switches and values that were tried makes it sound.';
  return isExhausted ? { ...silence, hint: `${tried} ${faultInCode}` } : silence;
}

/** Plays a job and reports on it. `take` and `job` are what was played in the end. */
export function judgeFairly(job: RenderJob, open: OpenChoices) {
  const first = { ...renderAndReport(job), take: open.take, job, preface: undefined };
  const { issues, truePeakDb } = first.report;
  // An oscillator whose frequency is an input all but stands still when it is fed audio.
  const faint = truePeakDb < faintDb && issues.find(({ kind }) => kind === 'too_quiet');
  const issue = isBroken(issues) ? issues[0] : faint;
  if (!issue) return first;

  const tester = new TakeTester(job, open);
  const isSilent = issue.kind === 'silence';
  const remedy = findControlInputs(tester, issue) ?? (isSilent ? findSound(tester) : null);
  if (remedy) {
    const amended = tester.amend(remedy.change);
    const { preface, remark } = remedy;
    return { ...renderAndReport(amended.job, { preface, remark }), ...amended, preface };
  }
  return isSilent
    ? { ...first, ...renderAndReport(job, { cause: explain(tester, issue) }) }
    : first;
}
