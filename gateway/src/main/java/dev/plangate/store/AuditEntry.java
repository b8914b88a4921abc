package dev.plangate.store;

/**
 * An audit record, serialised by its author, that has no place in a chain yet.
 *
 * @param body a JSON object on one line, with at least one member; never changed afterwards
 * @param sync whether the record must survive power loss
 */
@SuppressWarnings("ArrayRecordComponent") // Handed over without a copy, and never compared.
public record AuditEntry(String id, byte[] body, boolean sync) {}
