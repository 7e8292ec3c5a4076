import { Component, type ReactNode } from 'react';
import { ReloadNotice } from './notices.tsx';

/** Keeps the canvas mounted when a control throws, as when a lazy chunk cannot be fetched from a stopped server. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <ReloadNotice title="The controls have stopped">
        Check that the studio is still being served, and then try again.{' '}
        <span className="text-muted">{error.message}</span>
      </ReloadNotice>
    );
  }
}
