#pragma once

#include "core/recording/records.h"

#include <QColor>
#include <QFont>
#include <QIcon>
#include <QMap>
#include <QObject>

namespace paceline {

/// The application's look: Qt's Fusion style, with a palette and a style sheet that are made from the colour tokens of
/// tokens.h. Widgets that paint themselves ask it for their colours, and repaint on changed().
class Theme : public QObject {
    Q_OBJECT

public:
    explicit Theme(bool dark) { setDark(dark); }

    /// Applies the light or the dark colours to the whole application.
    void setDark(bool dark);
    [[nodiscard]] bool isDark() const { return dark_; }

    /// `name` is a colour token, such as accent, or a colour in the form #rrggbb.
    [[nodiscard]] QColor colour(const QString& name) const { return {tokens_.value(name, name)}; }
    /// The icon resources/icons/NAME.svg. It takes its tint from the theme whenever it is painted, so the theme must
    /// outlive it.
    [[nodiscard]] QIcon icon(const QString& name) const;

Q_SIGNALS:
    void changed();

private:
    void applyPalette() const;
    void applyStyleSheet() const;

    bool dark_ = false;
    QMap<QString, QString> tokens_; ///< By name, the colours of the current scheme as #rrggbb.
};

/// The monospace font, for code and logs.
QFont fixedFont();
/// The font for axes and captions.
QFont smallFont();

} // namespace paceline
