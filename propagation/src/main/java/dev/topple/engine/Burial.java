package dev.topple.engine;

import dev.topple.graph.Body;
import dev.topple.graph.Grave;
import dev.topple.graph.Link;
import dev.topple.graph.NameEntry;
import dev.topple.graph.NameIndex;
import dev.topple.graph.Node;
import dev.topple.graph.Tombstone;
import dev.topple.history.Cascade;
import dev.topple.history.CascadeLog;
import dev.topple.history.LinkedShells;
import dev.topple.history.Member;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Guid;
import dev.topple.rules.Plan;
import dev.topple.rules.Step;
import java.util.Iterator;

/** Carries out a plan: frees names, leaves tombstones, cuts links, records each member, and emits the deletes. */
final class Burial {
    private final Transaction tx;
    private final Cascade cascade;
    private final DeleteRequest request;
    private final Plan plan;
    private final CascadeLog log;
    private final LinkedShells linkedShells;
    private final Tombstone tombstone;
    private final boolean soft;
    private int position;

    Burial(Transaction tx, Cascade cascade, DeleteRequest request, Plan plan) {
        this.tx = tx;
        this.cascade = cascade;
        this.request = request;
        this.plan = plan;
        log = new CascadeLog(tx.state);
        linkedShells = new LinkedShells(tx.state);
        tombstone = request.tombstone();
        soft = request.mode() == DeleteMode.SOFT;
        position = cascade.size();
    }

    static Deletion.Root rootOf(Node node) {
        return new Deletion.Root(node.guid().toString(), node.typeName(), node.name());
    }

    void run() {
        for (Step step : plan.steps()) {
            if (step.document() != null) {
                record(
                        step,
                        new Member(
                                position,
                                step.guid(),
                                step.document().typeName(),
                                step.document().id(),
                                0,
                                false,
                                true,
                                step.ruleName(),
                                step.via(),
                                step.from(),
                                step.depth(),
                                null),
                        Body.EMPTY);
            } else if (step.spared()) {
                spare(tx.graph.existing(step.guid()));
            } else {
                delete(step, tx.graph.existing(step.guid()));
            }
            if (tx.isIrrevocable()) {
                tx.state.spill();
            }
        }
    }

    private void spare(Node node) {
        NameIndex names = tx.state.names();
        names.put(
                node.typeName(),
                node.name(),
                tx.tombstones.leave(names.get(node.typeName(), node.name()), request.moment(), tombstone));
        tx.graph.links(node.guid()).forEachRemaining(link -> {
            if (!request.moment().spares(link.stamp())) {
                tx.graph.removeHalf(node.guid(), link.role(), link.other());
                cutFarHalf(node, link);
            }
        });
    }

    private void delete(Step step, Node node) {
        NameEntry entry = tx.state.names().get(node.typeName(), node.name());
        boolean holdsName = node.guid().equals(entry.holder());
        NameEntry left = holdsName ? tx.tombstones.leave(entry.freed(), request.moment(), tombstone) : entry;
        tx.state.names().put(node.typeName(), node.name(), left.withGrave(new Grave(cascade.id(), position)));

        Node shell = null;
        for (Iterator<Link> links = tx.graph.links(node.guid()); links.hasNext(); ) {
            Link link = links.next();
            if (request.moment().spares(link.stamp())) {
                shell = shell != null ? shell : tx.entities.createShell(node.typeName(), node.name());
                tx.graph.move(node.guid(), link, shell.guid());
            } else {
                cutFarHalf(node, link);
                if (!soft) {
                    tx.graph.removeHalf(node.guid(), link.role(), link.other());
                } else if (!plan.deletes(link.other())) {
                    linkedShells.add(tx.graph.existing(link.other()), node.guid());
                }
            }
        }
        Body body = tx.graph.body(node.guid());
        Node dead = node.softDeleted();
        if (soft) {
            tx.graph.putNode(dead);
            keepLostLinks(node);
        } else {
            tx.graph.remove(node.guid());
        }
        record(
                step,
                new Member(
                        position,
                        node.guid(),
                        node.typeName(),
                        node.name(),
                        dead.version(),
                        node.shell(),
                        false,
                        step.ruleName(),
                        step.via(),
                        step.from(),
                        step.depth(),
                        entry.lastGrave()),
                body);
    }

    /** An entity that is soft-deleted along with this one keeps its half, for a restore. */
    private void cutFarHalf(Node node, Link link) {
        if (!soft || !plan.deletes(link.other())) {
            tx.graph.removeHalf(link.other(), link.role().opposite(), node.guid());
        }
    }

    private void keepLostLinks(Node node) {
        for (Link link : tx.fallout.lostBy(node.guid())) {
            Node far = tx.graph.node(link.other());
            if (far != null) {
                tx.graph.putHalf(node.guid(), link.role(), link.other(), link.stamp());
                linkedShells.add(far, node.guid());
            }
        }
    }

    private void record(Step step, Member member, Body body) {
        log.putMember(cascade.id(), member);
        position++;
        Deletion deletion = new Deletion(
                request.mode(),
                cascade.id(),
                plan.size(),
                step.depth(),
                member.rule(),
                member.via(),
                step.from(),
                rootOf(step.root()),
                step.from() == null ? request.replacedBy() : null,
                tx.engine.rules().fingerprint());
        Guid eventId = member.document()
                ? tx.ids.of(cascade.id(), member.position())
                : tx.ids.of(member.guid(), member.version());
        tx.events.deleted(member.guid(), eventId, member.deletedEntity(body), deletion);
    }
}
