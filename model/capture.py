"""Makes crops look as if other cameras had taken them."""

import torch
import torch.nn.functional as F
from chance import happens, log_uniform, uniform
from contrast import stretched
from pictures import DEVICE
from torch import Tensor

LUMA = torch.tensor([0.299, 0.587, 0.114], device=DEVICE)
IDENTITY = torch.eye(3, device=DEVICE)


def recoloured(pictures: Tensor) -> Tensor:
    """Changes gamma, saturation (at times to grey), white balance and hue."""
    count = len(pictures)
    change = (IDENTITY - LUMA) * uniform(0.5, 1.5, count, 1, 1) + uniform(-0.08, 0.08, count, 3, 3)
    mix = LUMA + change * happens(0.92, count, 1, 1)
    shuffled = mix.gather(1, uniform(0, 1, count, 3, 1).argsort(1).expand(-1, -1, 3))
    mix = torch.where(happens(0.15, count, 1, 1), shuffled, mix)[..., None, None]
    red, green, blue = ((pictures + 1e-4) ** log_uniform(0.65, 1.5, count, 1, 1, 1)).split(1, 1)
    return (mix[:, :, 0] * red).addcmul_(mix[:, :, 1], green).addcmul_(mix[:, :, 2], blue)


def as_captured(pictures: Tensor) -> Tensor:
    """Pictures that may be unevenly lit, blurred, sharpened, noisy or dim, in 0–1."""
    each = (len(pictures), 1, 1, 1)
    size = pictures.shape[2:]
    light = uniform(-0.35, 0.35, len(pictures), 1, 3, 3) * happens(0.3, *each)
    pictures = recoloured(pictures) * F.interpolate(1 + light, size, None, "bilinear", True)
    soft = F.avg_pool2d(pictures, 3, 1, 1, count_include_pad=False)
    pictures = pictures.lerp(soft, uniform(-1, 1, *each) * happens(0.3, *each))
    noise = torch.randn_like(pictures)
    noise = torch.where(happens(0.5, *each), noise[:, :1], noise)
    pictures = pictures.addcmul_(noise, uniform(0, 0.035, *each) * happens(0.15, *each))
    # A dim picture is stretched back, so what is left of its dimness is that it has few levels.
    steps = torch.where(happens(0.12, *each), log_uniform(20, 128, *each).round(), 255)
    levels = (pictures.clamp_(0, 1) * steps).round_() * (255 / steps)
    # The product stretches a zoomed view anew, but not each part of a whole picture.
    pictures = torch.where(happens(0.4, *each), stretched(levels, step=9), levels) / 255
    gain = torch.where(happens(0.3, *each), uniform(0.55, 1, *each), 1)
    return pictures * gain + (1 - gain) * uniform(0, 1, *each)
