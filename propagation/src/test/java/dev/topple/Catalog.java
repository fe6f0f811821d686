package dev.topple;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.engine.Engine;
import dev.topple.engine.EngineSettings;
import dev.topple.engine.Outcome;
import dev.topple.fixtures.Messages;
import dev.topple.graph.GraphState;
import dev.topple.graph.Node;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Entity;
import dev.topple.model.entity.EntityEvent;
import dev.topple.model.entity.Guid;
import dev.topple.model.entity.Source;
import dev.topple.model.hook.HookMessage;
import dev.topple.model.typedef.ModelLoader;
import dev.topple.model.wire.CommandFormat;
import dev.topple.model.wire.HookWriter;
import dev.topple.model.wire.WireLimits;
import dev.topple.operation.CommandResult;
import dev.topple.operation.CommandResults;
import dev.topple.pipeline.DeadLetter;
import dev.topple.pipeline.Input;
import dev.topple.pipeline.Output;
import dev.topple.pipeline.Pipeline;
import dev.topple.rules.DeleteRules;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A graph that tests send messages to as hooks would, in JSON. After each one it checks that an index which follows the
 * events equals the live graph, and that live entities are linked to live ones only.
 */
public final class Catalog implements Output {
    public static final Path PATCHES = Path.of(System.getProperty("topple.home"), "config", "patches");

    private static final DeleteRules SHIPPED =
            new DeleteRules(ModelLoader.load(List.of(), List.of(PATCHES)).model(), List.of());

    public final GraphState state;
    public final List<EntityEvent> allEvents = new ArrayList<>();
    public final List<DeadLetter> deadLetters = new ArrayList<>();
    /** Those of the last call that sent something. */
    public final List<EntityEvent> events = new ArrayList<>();

    private final Map<String, Long> offsets = new HashMap<>();
    private final Map<String, String> index = new HashMap<>();
    private final Set<Guid> eventIds = new HashSet<>();
    private final Deque<Command> steps = new ArrayDeque<>();
    private Engine engine;
    private Pipeline pipeline;
    private Outcome outcome;
    private long time = 1_790_000_000_000L;
    private long receivedAt;

    public Catalog(DeleteRules rules, EngineSettings settings, GraphState state) {
        this.state = state;
        restart(rules, settings);
    }

    public static DeleteRules shippedRules() {
        return SHIPPED;
    }

    public static Catalog shipped() {
        return with(SHIPPED);
    }

    public static Catalog with(DeleteRules rules) {
        return new Catalog(rules, EngineSettings.DEFAULT, GraphState.inMemory());
    }

    /** The built-in models, these definitions and these patches, in JSON with single quotes. */
    public static DeleteRules rules(Path folder, String typeDefs, String... patches) {
        try {
            Path models = Files.createTempDirectory(folder, "models");
            Path patchFolder = Files.createTempDirectory(folder, "patches");
            Files.writeString(models.resolve("model.json"), typeDefs.replace('\'', '"'));
            Files.writeString(
                    patchFolder.resolve("patch.json"),
                    ("{'patches': [" + String.join(",", patches) + "]}").replace('\'', '"'));
            return new DeleteRules(
                    ModelLoader.load(List.of(models), List.of(patchFolder)).model(), List.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Keeps the graph. */
    public void restart(DeleteRules rules, EngineSettings settings) {
        engine = new Engine(rules, settings, state);
        pipeline = new Pipeline(engine, WireLimits.DEFAULT, Duration.ofMinutes(15), this);
    }

    public Engine engine() {
        return engine;
    }

    public Pipeline pipeline() {
        return pipeline;
    }

    public Outcome outcome() {
        return outcome;
    }

    public long now() {
        return time;
    }

    /** Gives the records that follow this time of receipt. It is 0 at first, which means that it is not known. */
    @CanIgnoreReturnValue
    public Catalog receivingAt(long when) {
        receivedAt = when;
        return this;
    }

    /** On one topic, a second apart. None may be refused. */
    @CanIgnoreReturnValue
    public Catalog send(HookMessage... messages) {
        return send(List.of(messages));
    }

    @CanIgnoreReturnValue
    public Catalog send(List<? extends HookMessage> messages) {
        events.clear();
        for (HookMessage message : messages) {
            time += 1000;
            accept("hook", Input.Channel.HOOK, Messages.json(message, time));
        }
        assertThat(deadLetters).extracting(DeadLetter::detail).isEmpty();
        return this;
    }

    @CanIgnoreReturnValue
    public Catalog at(long when, String topic, HookMessage message) {
        return at(when, topic, false, message);
    }

    @CanIgnoreReturnValue
    public Catalog at(long when, String topic, boolean spooled, HookMessage message) {
        events.clear();
        accept(topic, Input.Channel.HOOK, HookWriter.write(Messages.notification(message, when, spooled)));
        assertThat(deadLetters).extracting(DeadLetter::detail).isEmpty();
        return this;
    }

    /** A record in JSON with single quotes. */
    @CanIgnoreReturnValue
    public Catalog record(String json) {
        events.clear();
        accept("hook", Input.Channel.HOOK, json.replace('\'', '"').getBytes(UTF_8));
        return this;
    }

    /** Sends a message that must be refused and leave no trace, and returns its reason and detail. */
    public String refusal(HookMessage message) {
        List<Object> before = stored();
        events.clear();
        accept("hook", Input.Channel.HOOK, Messages.json(message, time));
        assertThat(events).isEmpty();
        assertThat(stored()).isEqualTo(before);
        assertThat(deadLetters).hasSize(1);
        DeadLetter letter = deadLetters.remove(0);
        return letter.reason() + " " + letter.detail();
    }

    /** Every entity with its body and links, and then every row of any kind: names, cascades, the clock and the rest. */
    public List<Object> stored() {
        List<Object> all = new ArrayList<>();
        nodes().forEach(node -> all.add(List.of(
                node,
                state.graph().body(node.guid()),
                ImmutableList.copyOf(state.graph().links(node.guid())))));
        HexFormat hex = HexFormat.of();
        for (Space space : EnumSet.complementOf(EnumSet.of(Space.FURTHER_PAGES, Space.BOOKMARK))) {
            state.rows()
                    .groups(space.group(), space.group())
                    .forEachRemaining(group -> state.rows()
                            .scan(group, Rows.ALL)
                            .forEachRemaining(row -> all.add(space + " " + hex.formatHex(group) + " "
                                    + hex.formatHex(row.key()) + " " + hex.formatHex(row.value()))));
        }
        return all;
    }

    /** Runs all the steps of a command. */
    @CanIgnoreReturnValue
    public CommandResult command(Action action) {
        Command command = start(action);
        while (nextStep()) {
            assertThat(new CommandResults(state).get(command.id())).isNotNull();
        }
        return new CommandResults(state).get(command.id());
    }

    /** Runs the first step only. */
    @CanIgnoreReturnValue
    public Command start(Action action) {
        events.clear();
        time += 1000;
        Command command = Command.of("ops", time, action);
        accept("commands", Input.Channel.COMMAND, CommandFormat.write(command));
        return command;
    }

    /** False if no step was waiting. */
    @CanIgnoreReturnValue
    public boolean nextStep() {
        Command step = steps.poll();
        if (step != null) {
            accept("commands", Input.Channel.COMMAND, CommandFormat.write(step));
        }
        return step != null;
    }

    public void accept(String topic, Input.Channel channel, byte[] record) {
        accept(topic, channel, 0, record);
    }

    public void accept(String topic, Input.Channel channel, long timestamp, byte[] record) {
        pipeline.accept(new Input(
                new Source(topic, 0, offsets.merge(topic, 1L, Long::sum) - 1),
                null,
                0,
                channel,
                timestamp,
                receivedAt,
                null,
                record));
        assertThat(index)
                .isEqualTo(nodes().filter(node -> !node.deleted() && !node.shell())
                        .collect(toMap(node -> node.guid().toString(), Node::name)));
        nodes().filter(node -> !node.deleted()).forEach(node -> {
            assertThat(state.live(node.typeName(), node.name())).isEqualTo(node);
            state.graph().links(node.guid()).forEachRemaining(link -> {
                assertThat(state.graph().existing(link.other()).deleted()).isFalse();
                assertThat(state.graph().link(link.other(), link.role().opposite(), node.guid()))
                        .isEqualTo(link.stamp());
            });
        });
    }

    @Override
    public void event(EntityEvent event, byte[] json) {
        events.add(event);
        allEvents.add(event);
        assertThat(eventIds.add(event.id())).as("a new event id").isTrue();
        Entity entity = event.entity();
        String before = event.deletion() == null ? index.put(entity.guid(), name(entity)) : index.remove(entity.guid());
        if (event.deletion() == null) {
            assertThat(before == null)
                    .as("%s of %s", event.operation(), name(entity))
                    .isEqualTo(event.operation() == EntityEvent.Operation.ENTITY_CREATE);
        }
    }

    @Override
    public void deadLetter(DeadLetter letter) {
        deadLetters.add(new DeadLetter(
                letter.record(),
                letter.reason(),
                letter.detail(),
                letter.stackTrace(),
                ImmutableList.copyOf(letter.otherParts())));
    }

    @Override
    public void nextStep(Command command) {
        steps.add(command);
    }

    @Override
    public void applied(String type, Outcome applied) {
        outcome = applied;
    }

    /** The names of the live, complete entities. */
    public Set<String> live() {
        return names(node -> !node.deleted() && !node.shell());
    }

    public Set<String> shells() {
        return names(node -> !node.deleted() && node.shell());
    }

    public Set<String> softDeleted() {
        return names(Node::deleted);
    }

    /** The names in the last deletes, in order. */
    public List<String> deleted() {
        return events.stream()
                .filter(event -> event.deletion() != null)
                .map(event -> name(event.entity()))
                .toList();
    }

    public Deletion deletionOf(String name) {
        return events.stream()
                .filter(event ->
                        event.deletion() != null && name(event.entity()).equals(name))
                .findFirst()
                .orElseThrow()
                .deletion();
    }

    public Guid lastCascade() {
        return Iterables.getLast(events).deletion().cascadeId();
    }

    public Node node(String name) {
        return Iterables.getOnlyElement(
                nodes().filter(node -> !node.deleted() && node.name().equals(name))
                        .toList());
    }

    public Map<String, Object> attributes(String name) {
        return state.graph().body(node(name).guid()).attributes();
    }

    /** The names of all that an entity is linked to. */
    public List<String> neighbours(String name) {
        return Streams.stream(state.graph().links(node(name).guid()))
                .map(link -> state.graph().existing(link.other()).name())
                .sorted()
                .toList();
    }

    /** Every live entity with its guid and links. */
    public Set<String> snapshot() {
        return nodes().filter(node -> !node.deleted())
                .map(node -> node.name() + " " + node.guid() + " " + neighbours(node.name()))
                .collect(toCollection(TreeSet::new));
    }

    private Set<String> names(Predicate<Node> wanted) {
        return nodes().filter(wanted).map(Node::name).collect(toCollection(TreeSet::new));
    }

    private Stream<Node> nodes() {
        return Streams.stream(state.graph().nodes(null));
    }

    private static String name(Entity entity) {
        return entity.qualifiedName();
    }
}
