package dev.topple.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import dev.topple.api.Address;
import dev.topple.api.ApiException;
import dev.topple.api.CommandView;
import dev.topple.api.DeadLetterView;
import dev.topple.api.Requests;
import dev.topple.kafka.CommandSender;
import dev.topple.kafka.JournalHeaders;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Refusal;
import dev.topple.model.wire.HookReader;
import dev.topple.model.wire.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;

/**
 * Sends dead letters again, and reports which were refused once more. A command follows them to each estate, so its result
 * shows that they have all been dealt with.
 */
final class Retrying {

    private static final int MAX_NOTES = 20;
    private static final int MAX_IDS = 100;

    private final Call call;
    private final DeadLetterTopic topic;
    private final Dispatch dispatch;

    Retrying(Call call, DeadLetterTopic topic) {
        this.call = call;
        this.topic = topic;
        dispatch = new Dispatch(call, call.estates());
    }

    CommandView start() {
        call.allowOnly(Set.of("estate", "wait")::contains);
        Requests.Retry request = call.body(Requests.Retry.class);
        List<String> ids = requireNonNullElse(request.ids(), List.of());
        if (request.all() != ids.isEmpty() || ids.size() > MAX_IDS) {
            throw Call.invalid("give either 1 to " + MAX_IDS + " 'ids', or 'all'.");
        }
        Predicate<DeadLetterView> wanted = DeadLetterRoutes.filter(call, request.reason());
        List<Long> end = topic.end(IsolationLevel.READ_COMMITTED);
        List<ConsumerRecord<byte[], byte[]>> named =
                ids.stream().distinct().map(id -> topic.get(String.valueOf(id))).toList();
        for (ConsumerRecord<byte[], byte[]> record : named) {
            DeadLetterView letter = DeadLetterTopic.view(record, 0);
            if (letter.estate() == null || !wanted.test(letter)) {
                throw new ApiException(
                        ApiException.CONFLICT,
                        "Cannot retry " + letter.id() + ": "
                                + (letter.estate() == null
                                        ? "it belongs to no estate. Send it anew, with an estate as its key."
                                        : "it has another estate or reason than was asked for."));
            }
        }
        AtomicInteger sent = new AtomicInteger();
        Command mark = dispatch.command(new Action.Checkpoint());
        call.backend().send(sender -> {
            Map<String, String> estateOfSplit = new HashMap<>();

            // The other parts go first, so that a split message is completed, and applied, in its letter's place.
            forEachChosen(request.all(), named, wanted, end, (record, estate) -> {
                if (isSplit(record)) {
                    estateOfSplit.put(JournalHeaders.read(record).source().toString(), estate);
                }
            });
            if (!estateOfSplit.isEmpty()) {
                topic.read(
                        topic.start(),
                        end,
                        record -> Optional.ofNullable(estateOfSplit.get(
                                        JournalHeaders.text(record.headers(), JournalHeaders.PART_OF)))
                                .ifPresent(estate -> resend(sender, estate, record)));
            }
            forEachChosen(request.all(), named, wanted, end, (record, estate) -> {
                resend(sender, estate, record);
                sent.incrementAndGet();
            });
            dispatch.send(sender, mark);
        });
        return outcome(mark.id(), end, sent.get());
    }

    CommandView poll() {
        return outcome(
                call.id(),
                topic.parse(Call.required(call.text("since"), "since")),
                call.number("sent", 0, 0, Integer.MAX_VALUE));
    }

    /** "All" leaves out second refusals: their first is on the topic too, and each round would double them. */
    private void forEachChosen(
            boolean all,
            List<ConsumerRecord<byte[], byte[]>> named,
            Predicate<DeadLetterView> wanted,
            List<Long> end,
            BiConsumer<ConsumerRecord<byte[], byte[]>, String> each) {
        Consumer<ConsumerRecord<byte[], byte[]>> offer = record -> DeadLetterTopic.letter(record, 0)
                .filter(wanted.and(letter -> !(all && letter.retried())))
                .map(DeadLetterView::estate)
                .ifPresent(estate -> each.accept(record, estate));
        if (all) {
            topic.read(topic.start(), end, offer);
        } else {
            named.forEach(offer);
        }
    }

    private boolean isSplit(ConsumerRecord<byte[], byte[]> record) {
        HookReader reader = new HookReader(call.backend().settings().limits());
        try {
            Part part = record.value() == null ? null : reader.part(reader.parse(record.value()));
            return part != null && part.count() > 1;
        } catch (Refusal e) {
            return false;
        }
    }

    private static void resend(CommandSender sender, String estate, ConsumerRecord<byte[], byte[]> record) {
        sender.retry(estate, record.value(), JournalHeaders.read(record).timestamp());
    }

    private CommandView outcome(Guid mark, List<Long> since, int sent) {
        String url = dispatch.address(Address.of("retries", mark.toString())
                .with("since", DeadLetterTopic.write(since))
                .with("sent", sent));
        List<Long> end = dispatch.awaitEnd(mark) ? topic.end(IsolationLevel.READ_UNCOMMITTED) : null;
        // Another task's open transaction can hide letters that are committed already.
        if (end == null
                || !dispatch.await(() -> Streams.zip(
                                topic.end(IsolationLevel.READ_COMMITTED).stream(), end.stream(), Long::compare)
                        .allMatch(order -> order >= 0))) {
            return dispatch.accepted(new CommandView(false, Map.of("sent", (long) sent), List.of(), null, url));
        }
        AtomicLong refused = new AtomicLong();
        List<String> notes = new ArrayList<>();
        topic.read(
                since,
                end,
                record -> DeadLetterTopic.letter(record, 0)
                        .filter(DeadLetterView::retried)
                        .ifPresent(letter -> {
                            if (refused.incrementAndGet() <= MAX_NOTES) {
                                notes.add("Refused again as " + letter.id() + ", " + letter.reason() + ": "
                                        + letter.detail());
                            }
                        }));
        return new CommandView(
                true, ImmutableMap.of("sent", (long) sent, "refusedAgain", refused.get()), notes, null, url);
    }
}
