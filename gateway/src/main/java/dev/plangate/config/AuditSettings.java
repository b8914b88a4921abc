package dev.plangate.config;

import dev.plangate.document.Field;

/** {@code syncAlways}: every record must survive power loss, not only those of irreversible calls. */
public record AuditSettings(boolean syncAlways) {
    private enum Sync {
        DEFAULT,
        ALWAYS
    }

    static AuditSettings read(Field audit) {
        Section.AUDIT.check(audit);
        return new AuditSettings(audit.get("sync").or(false, sync -> sync.choice(Sync.class) == Sync.ALWAYS));
    }
}
