#include "ui/theme/theme.h"

#include "core/support/files.h"
#include "ui/theme/tokens.h"

#include <QApplication>
#include <QDir>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QRegularExpression>
#include <QSvgRenderer>

namespace paceline {
namespace {

/// Paints an SVG icon in the theme's colour for the icon's state.
class TintedIcon : public QIconEngine {
public:
    TintedIcon(const Theme& theme, QByteArray svg) : theme_(theme), svg_(std::move(svg)) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        const QByteArray tint = theme_.colour(tintToken(mode, state)).name().toUtf8();
        QSvgRenderer(QByteArray(svg_).replace(placeholderColour, tint)).render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

    [[nodiscard]] QIconEngine* clone() const override { return new TintedIcon(theme_, svg_); }

private:
    /// Every file in resources/icons is drawn in this colour.
    static constexpr const char* placeholderColour = "#7d8696";

    static const char* tintToken(QIcon::Mode mode, QIcon::State state) {
        if (mode == QIcon::Disabled) {
            return "faint";
        }
        return state == QIcon::On ? "accent" : "muted";
    }

    const Theme& theme_;
    QByteArray svg_;
};

void applyStyleAndFont() {
    QApplication::setStyle("Fusion");
    QFont font = QApplication::font();
    font.setFamilies({"Inter", font.family()});
    font.setPixelSize(13);
    QApplication::setFont(font);
}

} // namespace

void Theme::setDark(bool dark) {
    dark_ = dark;
    tokens_ = colourTokens(dark);
    const bool isFirstTheme = qApp->styleSheet().isEmpty();
    if (isFirstTheme) {
        applyStyleAndFont();
    }
    applyPalette();
    applyStyleSheet();
    Q_EMIT changed();
}

void Theme::applyPalette() const {
    QPalette palette(colour("card"), colour("window"));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colour("text"));
        palette.setColor(QPalette::Disabled, role, colour("muted"));
    }
    palette.setColor(QPalette::Base, colour("card"));
    palette.setColor(QPalette::ToolTipBase, colour("card"));
    palette.setColor(QPalette::PlaceholderText, colour("muted"));
    palette.setColor(QPalette::Highlight, colour("accent"));
    palette.setColor(QPalette::HighlightedText, colour("onAccent"));
    QApplication::setPalette(palette);
}

void Theme::applyStyleSheet() const {
    QString sheet = QString::fromUtf8(readFile(":/theme/window.qss"));
    for (const QFileInfo& page : QDir(":/theme/pages").entryInfoList(QDir::Files, QDir::Name)) {
        sheet += QString::fromUtf8(readFile(page.filePath()));
    }
    // Qt's style sheets have no variables, so ours write @accent where they mean that token's colour.
    for (const QString& name : tokens_.keys()) {
        sheet.replace(QRegularExpression("@" + name + "\\b"), tokens_[name]);
    }
    qApp->setStyleSheet(sheet);
}

QIcon Theme::icon(const QString& name) const {
    return QIcon(new TintedIcon(*this, readFile(":/icons/" + name + ".svg")));
}

QFont fixedFont() {
    QFont font({"DejaVu Sans Mono", "monospace"});
    font.setStyleHint(QFont::Monospace);
    font.setPixelSize(12);
    return font;
}

QFont smallFont() {
    QFont font = QApplication::font();
    font.setPixelSize(11);
    return font;
}

} // namespace paceline
