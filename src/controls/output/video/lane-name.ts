import { formatPath } from '../../../state/error-messages.ts';
import { getCurrentPreset } from '../../../state/store.ts';

const JOINT_LANE_NAMES = new Map([
  ['view.radius', 'View'],
  ['camera.position', 'Camera'],
]);

/** The panel's labels of the parameter at `dottedPath`. */
export function getParameterName(dottedPath: string): string {
  const path = dottedPath.split('.').map((key) => (/^\d+$/.test(key) ? Number(key) : key));
  return formatPath(path, getCurrentPreset());
}

export const getLaneName = (id: string): string => JOINT_LANE_NAMES.get(id) ?? getParameterName(id);
