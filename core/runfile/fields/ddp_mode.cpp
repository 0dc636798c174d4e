#include "core/runfile/fields/ddp_mode.h"

#include <QRegularExpression>

namespace paceline {

DdpMode DdpMode::parse(const QString& text) {
    static const QRegularExpression forms(QRegularExpression::anchoredPattern(pattern()));
    if (!text.contains(forms)) {
        return {};
    }
    const QString first = text.section('-', 0, 0);
    const QString rest = text.section('-', 1);
    if (first == "solo") {
        return {.soloRank = rest.toInt()};
    }
    if (rest.isEmpty()) {
        return {.policy = parseSpelling<PolicyKind>(first.toStdString())};
    }
    return {.backend = first == "nccl" ? Backend::Nccl : Backend::Gloo,
            .backendWord = first,
            .policy = parseSpelling<PolicyKind>(rest.toStdString())};
}

QString DdpMode::pattern() {
    return R"(solo-\d{1,6}|sync|(nccl|cpu|gloo)-()" + policyWords().join('|') + ")";
}

QStringList DdpMode::policyWords() {
    constexpr auto words = spellings(PolicyKind{});
    return {words.begin(), words.end()};
}

} // namespace paceline
