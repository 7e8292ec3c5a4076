import { FolderOpen, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { canPickDirectory, pickDirectory } from '../../platform/browser/destination.ts';
import { useOutputDirectory } from './settings.ts';

export function DirectoryField(): ReactNode {
  const directory = useOutputDirectory((state) => state.directory);
  if (!canPickDirectory()) return null;
  return (
    <div className="labelled">
      Save in
      <div className="row directory-field">
        <Button
          label={directory?.name ?? 'Choose a directory'}
          icon={FolderOpen}
          title="Screenshots, images and videos are saved there as numbered files, instead of as downloads"
          onClick={async () => useOutputDirectory.setState({ directory: await pickDirectory() })}
        />
        {directory && (
          <Button
            label="Download instead"
            icon={X}
            variant="icon"
            onClick={() => useOutputDirectory.setState({ directory: undefined })}
          />
        )}
      </div>
    </div>
  );
}
