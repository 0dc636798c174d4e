#pragma once

#include "core/recording/records.h"

#include <QColor>
#include <QIcon>
#include <QMap>
#include <QObject>

namespace paceline {

/// The application's look: Fusion, with a palette and a style sheet made from the colour tokens.
class Theme : public QObject {
    Q_OBJECT

public:
    explicit Theme(bool dark) { setDark(dark); }

    void setDark(bool dark);
    [[nodiscard]] bool isDark() const { return dark_; }

    /// A token by its name, or a colour that is given as #rrggbb.
    [[nodiscard]] QColor colour(const QString& name) const { return {tokens_.value(name, name)}; }
    /// One of resources/icons, which takes its tint from the theme whenever it is painted.
    [[nodiscard]] QIcon icon(const QString& name) const;

Q_SIGNALS:
    void changed();

private:
    bool dark_ = false;
    QMap<QString, QString> tokens_;
};

QFont fixedFont();
/// For axes and captions.
QFont smallFont();

} // namespace paceline
