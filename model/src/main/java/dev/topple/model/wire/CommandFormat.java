package dev.topple.model.wire;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.topple.model.command.Action;
import dev.topple.model.command.Command;
import dev.topple.model.command.Document;
import dev.topple.model.command.Scope;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Refusal;
import dev.topple.model.hook.Refusal.Reason;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes commands. The first field is the format's version.
 *
 * <pre>{@code
 * {"topple": 1, "id": "...", "user": "ops", "time": 1700000000000, "step": 0, "action": "restore", "cascade": "..."}
 * }</pre>
 */
public final class CommandFormat {
    private static final int VERSION = 1;

    /** No entity has a longer name. Commands are stored, sent on and turned into events, all of which must fit a record. */
    private static final int MAX_NAME = 65_536;

    private CommandFormat() {}

    public static boolean isCommand(JsonObject record) {
        return record.has("topple");
    }

    public static Command read(JsonObject json) {
        if (json.number("topple", 0) != VERSION) {
            throw new Refusal(
                    Reason.UNSUPPORTED_VERSION,
                    "topple",
                    "this release reads commands of version " + VERSION + " only.");
        }
        long step = json.number("step", 0);
        if (step < 0 || step >= Integer.MAX_VALUE) {
            throw json.expected("step", "a number from 0");
        }
        return new Command(
                guid(json, "id"), HookReader.label(json, "user"), time(json, "time"), (int) step, action(json));
    }

    private static Action action(JsonObject json) {
        return switch (json.text("action")) {
            case "delete" ->
                new Action.Delete(
                        json.object("target", ReferenceFormat::read),
                        json.flag("cascade", true),
                        json.choice("deleteType", DeleteMode.class),
                        json.optionalText("plan"));
            case "restore" -> new Action.Restore(guid(json, "cascade"));
            case "restore-under" ->
                new Action.RestoreUnder(
                        HookReader.label(json, "typeName"), name(json, "qualifiedName"), time(json, "since"));
            case "purge" -> new Action.Purge(guid(json, "cascade"));
            case "purge-before" -> new Action.PurgeBefore(time(json, "before"));
            case "release" -> new Action.Release(guid(json, "cascade"));
            case "discard" -> new Action.Discard(guid(json, "cascade"));
            case "republish" -> new Action.Republish();
            case "republish-deletes" -> new Action.RepublishDeletes(time(json, "since"));
            case "import" -> new Action.Import(V2Reader.upsert(json));
            case "backfill" -> new Action.Backfill(V2Reader.upsert(json), links(json));
            case "prune" ->
                new Action.Prune(HookReader.label(json, "typeName"), name(json, "qualifiedName"), links(json));
            case "make-up" ->
                new Action.MakeUp(
                        HookReader.label(json, "namespace"),
                        json.objects("namespaces", (each, index) -> name(each, "name")),
                        HookReader.label(json, "losses"));
            case "expire-parts" -> new Action.ExpireParts();
            case "check-log-start" ->
                new Action.CheckLogStart(
                        HookReader.label(json, "topic"),
                        (int) json.number("partition", 0) & Integer.MAX_VALUE,
                        json.number("offset", 0),
                        json.number("committed", -1));
            case "alert" -> new Action.Alert(name(json, "text"), json.flag("missesRecords", false));
            case "tidy" ->
                new Action.Tidy(
                        json.objects(
                                "names",
                                (each, index) -> new Action.Tidy.Name(each.text("typeName"), each.text("name"))),
                        json.objects("results", (each, index) -> guid(each, "id")));
            case "rebuild" -> new Action.Rebuild();
            case "change-guids" ->
                new Action.ChangeGuids(ImmutableMap.<Guid, Guid>builder()
                        .putAll(json.objects("guids", (each, index) -> Map.entry(guid(each, "old"), guid(each, "new"))))
                        .buildKeepingLast());
            case "clear-alerts" -> new Action.ClearAlerts();
            case "checkpoint" -> new Action.Checkpoint();
            case "cover" -> new Action.Cover(scopes(json, "complete"), scopes(json, "unread"), links(json));
            case "reconcile" ->
                new Action.Reconcile(json.objects(
                        "documents",
                        (each, index) -> new Document(
                                HookReader.text(each, "id", MAX_NAME),
                                HookReader.label(each, "typeName"),
                                name(each, "qualifiedName"))));
            default -> throw json.expected("action", "the name of an action");
        };
    }

    public static byte[] write(Command command) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("topple", VERSION);
        json.put("id", command.id().toString());
        json.put("user", command.user());
        json.put("time", command.time());
        json.put("step", command.step());
        Action action = command.action();
        json.put("action", action.name());
        if (action instanceof Action.Delete delete) {
            json.put("target", delete.target());
            json.put("cascade", delete.cascade());
            json.put("deleteType", delete.mode() == null ? null : delete.mode().name());
            json.put("plan", delete.plan());
        } else if (action instanceof Action.Restore restore) {
            json.put("cascade", restore.cascade().toString());
        } else if (action instanceof Action.RestoreUnder under) {
            json.put("typeName", under.typeName());
            json.put("qualifiedName", under.qualifiedName());
            json.put("since", under.since());
        } else if (action instanceof Action.Purge purge) {
            json.put("cascade", purge.cascade().toString());
        } else if (action instanceof Action.PurgeBefore purge) {
            json.put("before", purge.before());
        } else if (action instanceof Action.Release release) {
            json.put("cascade", release.cascade().toString());
        } else if (action instanceof Action.Discard discard) {
            json.put("cascade", discard.cascade().toString());
        } else if (action instanceof Action.RepublishDeletes deletes) {
            json.put("since", deletes.since());
        } else if (action instanceof Action.Import imported) {
            json.put("entities", HookWriter.entities(imported.entities()));
        } else if (action instanceof Action.Backfill backfill) {
            json.put("entities", HookWriter.entities(backfill.entities()));
            json.put("links", backfill.links());
        } else if (action instanceof Action.Prune prune) {
            json.put("typeName", prune.typeName());
            json.put("qualifiedName", prune.qualifiedName());
            json.put("links", prune.links());
        } else if (action instanceof Action.MakeUp makeUp) {
            json.put("namespace", makeUp.namespace());
            json.put("namespaces", Lists.transform(makeUp.namespaces(), name -> Map.of("name", name)));
            json.put("losses", makeUp.losses());
        } else if (action instanceof Action.CheckLogStart start) {
            json.put("topic", start.topic());
            json.put("partition", start.partition());
            json.put("offset", start.offset());
            json.put("committed", start.committed());
        } else if (action instanceof Action.Alert alert) {
            json.put("text", alert.text());
            json.put("missesRecords", alert.missesRecords());
        } else if (action instanceof Action.Tidy tidy) {
            json.put(
                    "names",
                    Lists.transform(
                            tidy.names(), each -> ImmutableMap.of("typeName", each.typeName(), "name", each.name())));
            json.put("results", Lists.transform(tidy.results(), id -> Map.of("id", id.toString())));
        } else if (action instanceof Action.ChangeGuids change) {
            json.put(
                    "guids",
                    change.newByOld().entrySet().stream()
                            .map(each -> ImmutableMap.of(
                                    "old",
                                    each.getKey().toString(),
                                    "new",
                                    each.getValue().toString()))
                            .toList());
        } else if (action instanceof Action.Cover cover) {
            json.put("complete", Lists.transform(cover.complete(), CommandFormat::fields));
            json.put("unread", Lists.transform(cover.unread(), CommandFormat::fields));
            json.put("links", cover.links());
        } else if (action instanceof Action.Reconcile reconcile) {
            json.put(
                    "documents",
                    Lists.transform(
                            reconcile.documents(),
                            each -> ImmutableMap.of(
                                    "id",
                                    each.id(),
                                    "typeName",
                                    each.typeName(),
                                    "qualifiedName",
                                    each.qualifiedName())));
        }
        return JsonOutput.of(json);
    }

    private static Map<String, String> links(JsonObject json) {
        return json.object("links", links -> Maps.toMap(links.fields().keySet(), links::text));
    }

    private static List<Scope> scopes(JsonObject json, String name) {
        return json.objects(
                name,
                (each, index) -> new Scope(
                        each.text("typeName"),
                        requireNonNullElse(each.optionalText("prefix"), ""),
                        each.text("suffix")));
    }

    private static Map<String, String> fields(Scope scope) {
        return ImmutableMap.of("typeName", scope.typeName(), "prefix", scope.prefix(), "suffix", scope.suffix());
    }

    private static String name(JsonObject json, String field) {
        return HookReader.text(json, field, MAX_NAME);
    }

    private static Guid guid(JsonObject json, String name) {
        Guid guid = Guid.parse(json.text(name));
        if (guid == null) {
            throw json.expected(name, "a UUID");
        }
        return guid;
    }

    private static long time(JsonObject json, String name) {
        if (!json.has(name)) {
            throw json.expected(name, "epoch milliseconds");
        }
        return HookReader.time(json, name);
    }
}
