#pragma once

// The types that YAML gives to scalars, and how they are carried through JSON to Python.
//
// These types matter only within workload_config, since every other setting gets its type from the field table. JSON
// has no infinity, no NaN, and only text keys. Such a scalar therefore becomes a text that begins with its YAML tag,
// such as "!!int 0" or "!!float .inf". paceline/rank/workload/config.py turns these back into Python values.

#include <QString>

#include <optional>

namespace paceline {

/// The key below which scalars have YAML's types.
inline const QString workloadConfigKey = "workload_config";

/// A scalar that YAML reads as something other than text.
struct TypedScalar {
    QString tag;  ///< It is int, float, bool or null.
    QString text; ///< The value in its canonical spelling, such as `true` for `Yes`.

    /// What YAML makes of `text` when it stands without quotes. The result is empty if that is plain text.
    static std::optional<TypedScalar> parse(const QString& text);

    bool operator==(const TypedScalar&) const = default;
};

/// Strips the tag from a text such as "!!int 0". The result is empty for any other text.
std::optional<QString> untaggedScalar(const QString& text);

/// Replaces each tagged text in `json` by its bare YAML value, for people to read.
QString withoutTags(QString json);

} // namespace paceline
