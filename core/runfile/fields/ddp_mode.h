#pragma once

#include "core/contract/choices.h"

#include <QStringList>

#include <optional>

namespace paceline {

/// What the shorthand `ddp.mode` says. It has three forms: solo-N, `sync`, and BACKEND-POLICY such as nccl-cadence.
/// The forms take their policies from PolicyKind, so a new policy needs no change here.
struct DdpMode {
    std::optional<int> soloRank = {}; ///< The rank that trains alone. That form names no backend and no policy.
    std::optional<Backend> backend = {};
    QString backendWord = {}; ///< The backend as it was written, since `cpu` and `gloo` mean the same.
    std::optional<PolicyKind> policy = {};

    /// `text` must be in lower case. If it has none of the forms, no member of the result is set.
    static DdpMode parse(const QString& text);
    /// A regular expression for all forms, in syntax that a JSON Schema may use.
    static QString pattern();
    /// The words for POLICY.
    static QStringList policyWords();

    [[nodiscard]] bool isValid() const { return soloRank || policy; }
};

} // namespace paceline
