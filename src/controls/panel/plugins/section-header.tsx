import { createPlugin, useInput, useInputContext } from 'leva/plugin';
import type { ReactNode } from 'react';
import { useDisabledReason, usePanelState } from '../panel-state.ts';
import type { SectionNode } from '../parameter-tree.ts';
import { SectionHeader } from '../Section.tsx';

interface HeaderSettings {
  node: SectionNode;
  /** The keys of the Leva folders that contain the header, outermost first. */
  groupKeys: string[];
}

function SectionSwitch({ node, groupKeys }: HeaderSettings): ReactNode {
  const { onUpdate: setOpen } = useInputContext();
  const { key, type } = node.switchNode!;
  const [input, { set }] = useInput([...groupKeys, key].join('.'));
  const isOn = (input as { value?: boolean } | null)?.value ?? false;
  const disabledReason = useDisabledReason(key);

  function toggleSwitch(): void {
    set(!isOn);
    if (type === 'switch') setOpen(!isOn);
  }

  return (
    <input
      type="checkbox"
      aria-label={node.label}
      title={disabledReason && `Disabled. ${disabledReason}`}
      checked={isOn}
      disabled={disabledReason !== undefined}
      onChange={toggleSwitch}
    />
  );
}

function SectionHeaderInput(): ReactNode {
  const { value, settings, onUpdate } = useInputContext<{ value: boolean; settings: HeaderSettings }>();
  const { node, groupKeys } = settings;
  const isSearching = usePanelState(({ searchQuery }) => searchQuery.trim() !== '');
  const disabledReason = useDisabledReason(node.key);
  const isOpen = value || isSearching;
  return (
    <div className="folder-header" data-depth={groupKeys.length} data-open={isOpen} data-section={node.id}>
      <SectionHeader label={node.label} help={node.help} isOpen={isOpen} onToggle={isSearching ? undefined : onUpdate}>
        {node.switchNode && <SectionSwitch {...settings} />}
      </SectionHeader>
      {isOpen && disabledReason && <p className="panel-note">Disabled. {disabledReason}</p>}
    </div>
  );
}

/** The title of the folder that follows it. Its value is whether that folder is open. */
export const sectionHeaderPlugin = createPlugin({
  component: SectionHeaderInput,
  normalize: (settings: HeaderSettings) => ({ value: false, settings }),
  sanitize: Boolean,
});
