import { CircleAlert, X } from "lucide-preact";

import { dismiss, notices } from "../state/notices";
import { Button } from "../ui/Button";

export function Notices() {
  return (
    <div class="notices" aria-live="polite">
      {notices.value.length > 2 && (
        <Button onClick={() => (notices.value = [])}>Dismiss all {notices.value.length}</Button>
      )}
      {notices.value.map((notice) => (
        <div key={notice.text} class="notice" role={notice.isError ? "alert" : "status"}>
          {notice.isError && <CircleAlert aria-hidden="true" />}
          <p>{notice.text}</p>
          <Button icon={X} look="quiet" label="Dismiss" onClick={() => dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}
