#include "core/runs/state/event_parsing.h"

#include "core/support/json_codec.h"

namespace paceline {
namespace {

/// This instantiates a reader for every type of event, which is slow to compile. So only this file does it.
template <typename JournalEvent>
JournalEvent parseJournalEvent(std::string_view text) {
    JournalEvent event;
    const QByteArray bytes = QByteArray::fromRawData(text.data(), static_cast<qsizetype>(text.size()));
    readEvent(QJsonDocument::fromJson(bytes).object(), event);
    return event;
}

} // namespace

SupervisorEvent parseSupervisorEvent(std::string_view text) {
    return parseJournalEvent<SupervisorEvent>(text);
}

HostEvent parseHostEvent(std::string_view text) {
    return parseJournalEvent<HostEvent>(text);
}

RankEvent parseRankEvent(std::string_view text) {
    return parseJournalEvent<RankEvent>(text);
}

} // namespace paceline
