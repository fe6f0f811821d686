package dev.topple.model.hook;

/**
 * A hook message with its envelope.
 *
 * @param type the message's type as it was sent, such as {@code ENTITY_CREATE_V2}
 * @param time {@code msgCreationTime}, or 0 where there is none
 * @param spooled true if the message was held back on its way, so that it may be out of order
 */
public record Notification(String type, String user, long time, boolean spooled, HookMessage message) {}
