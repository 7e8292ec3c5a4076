import { X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { dismissNotification, useNotifications, type NotificationEntry } from '../state/notifications.ts';
import { Button } from './ui/Button.tsx';
import { useOutlet } from './ui/Portal.tsx';

const INFO_MILLISECONDS = 4000;
const ERROR_MILLISECONDS = 15_000;

export function Notifications(): ReactNode {
  const notifications = useNotifications((state) => state.notifications);
  const modalOutlet = useOutlet('modal');
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // A dialog that closes is removed one render before its outlet is unregistered.
    if (list.current?.isConnected) list.current.showPopover();
  }, [modalOutlet]);
  const cards = (
    <div ref={list} className="notifications" popover="manual">
      {notifications.map((notification) => (
        <NotificationCard key={notification.text} notification={notification} />
      ))}
    </div>
  );
  return (
    <>
      {createPortal(cards, modalOutlet ?? document.body)}
      {notifications.map((notification) => (
        <NotificationTimer key={notification.text} notification={notification} />
      ))}
    </>
  );
}

/** Separate from the card, which is remounted when a dialog opens or closes. */
function NotificationTimer({ notification }: { notification: NotificationEntry }): ReactNode {
  useEffect(() => {
    // A notification with details stays until it is dismissed.
    if (notification.details?.length) return;
    const timer = setTimeout(
      () => dismissNotification(notification),
      notification.isError ? ERROR_MILLISECONDS : INFO_MILLISECONDS,
    );
    return () => clearTimeout(timer);
  }, [notification]);
  return null;
}

function NotificationCard({ notification }: { notification: NotificationEntry }): ReactNode {
  const { text, details = [], isError } = notification;
  return (
    <div className="notification surface" role={isError ? 'alert' : 'status'}>
      <div>
        {text}
        {details.length > 0 && (
          <ul className="text-muted">
            {details.map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        )}
      </div>
      <Button label="Dismiss" icon={X} variant="icon" onClick={() => dismissNotification(notification)} />
    </div>
  );
}
