"""The preset `pretrained`: planes grown from DINOv2's patches, and borders traced by SAM 2."""
