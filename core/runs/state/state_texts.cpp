#include "core/runs/state/state_texts.h"

#include "core/support/wording.h"

#include <QCoreApplication>

#include <algorithm>
#include <array>

namespace paceline {

QString stateText(RunStage stage) {
    return stateText(QString(spellingOf(stage)));
}

QString stateText(const QString& state) {
    static const std::array words = {QT_TRANSLATE_NOOP("State", "starting"), QT_TRANSLATE_NOOP("State", "running"),
                                     QT_TRANSLATE_NOOP("State", "training"), QT_TRANSLATE_NOOP("State", "evaluating"),
                                     QT_TRANSLATE_NOOP("State", "saving"),   QT_TRANSLATE_NOOP("State", "stopping"),
                                     QT_TRANSLATE_NOOP("State", "finished"), QT_TRANSLATE_NOOP("State", "stopped"),
                                     QT_TRANSLATE_NOOP("State", "failed"),   QT_TRANSLATE_NOOP("State", "late"),
                                     QT_TRANSLATE_NOOP("State", "stuck"),    QT_TRANSLATE_NOOP("State", "lost"),
                                     QT_TRANSLATE_NOOP("State", "joining"),  QT_TRANSLATE_NOOP("State", "queued")};
    const auto* found = std::ranges::find_if(words, [&](const char* word) { return state == word; });
    return found == words.end() ? state : QCoreApplication::translate("State", *found);
}

QString verdictText(Verdict verdict) {
    switch (verdict) {
    case Verdict::Clear:
        return QCoreApplication::translate("Guard", "Under the threshold: local steps may grow");
    case Verdict::Held:
        return QCoreApplication::translate("Guard", "Over the threshold: local steps are held");
    case Verdict::Halved:
        return QCoreApplication::translate("Guard", "Over twice the threshold: local steps are halved");
    case Verdict::Pinned:
        break;
    }
    return QCoreApplication::translate("Guard", "Over twice the threshold, but local steps are pinned");
}

Message spanKindName(SpanKind kind) {
    static const std::array<const char*, spanKindCount> words = {
        QT_TRANSLATE_NOOP("Span", "data"),       QT_TRANSLATE_NOOP("Span", "forward"),
        QT_TRANSLATE_NOOP("Span", "backward"),   QT_TRANSLATE_NOOP("Span", "optimiser"),
        QT_TRANSLATE_NOOP("Span", "wait"),       QT_TRANSLATE_NOOP("Span", "transfer"),
        QT_TRANSLATE_NOOP("Span", "evaluation"), QT_TRANSLATE_NOOP("Span", "checkpoint"),
        QT_TRANSLATE_NOOP("Span", "bubble")};
    return {.code = "Span", .text = words[static_cast<size_t>(kind)], .args = {}};
}

QString spanKindText(SpanKind kind) {
    return wording(spanKindName(kind));
}

Message pipelineStageText(int number, const PlannedStage& stage) {
    QStringList ranks;
    for (const int rank : stage.ranks) {
        ranks << QString::number(rank);
    }
    const Message layers = stage.firstLayer == stage.lastLayer
                               ? message("planned", "layer '%1'").arg(stage.firstLayer)
                               : message("planned", "layers '%1' to '%2'").arg(stage.firstLayer).arg(stage.lastLayer);
    Message text = ranks.size() > 1 ? message("planned", "Stage %1: %2, on ranks %3")
                                    : message("planned", "Stage %1: %2, on rank %3");
    return std::move(text).arg(number).arg(layers).arg(ranks.join(", "));
}

QString backendText(Backend backend) {
    return backend == Backend::Nccl ? "NCCL" : "Gloo";
}

} // namespace paceline
