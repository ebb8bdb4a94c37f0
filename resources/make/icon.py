"""Draw the application's icon: planes stacked in levels that narrow to one node.

python resources/make/icon.py
"""

from PIL import Image, ImageDraw

from cresceptron_resources import ICON

SIDE = 1024


def main() -> None:
    icon = Image.new("RGBA", (SIDE, SIDE))
    draw = ImageDraw.Draw(icon)
    night, middle = "#17264a", SIDE // 2
    draw.rounded_rectangle((40, 40, SIDE - 40, SIDE - 40), 210, fill=night)
    for y, reach, color in ((700, 400, "#2f7de1"), (545, 305, "#27c2b0"), (405, 210, "#b6ea5a")):
        rise = reach * 0.48
        corners = [(middle - reach, y), (middle, y - rise), (middle + reach, y), (middle, y + rise)]
        draw.polygon([(x, y + 26) for x, y in corners], fill=night)
        draw.polygon(corners, fill=color)
    draw.circle((middle, 250), 112, fill="#ffc933", outline=night, width=22)
    icon.resize((256, 256), Image.Resampling.LANCZOS).save(ICON, optimize=True)


if __name__ == "__main__":
    main()
