in vec2 v_uv;
in vec4 v_color;
in float v_aspect;

vec4 shade() {
  bool inAtlas = v_color.g > 0.0;
  bool wide = v_aspect > 1.0;
  vec2 halfSize = inAtlas ? (v_color.ga - v_color.rb) * 0.5 : vec2(0.5);
  vec2 centre = inAtlas ? v_color.rb + halfSize : vec2(0.5);
  vec2 offset = v_uv - centre;
  vec2 scaled = offset * (wide ? vec2(1.0 / v_aspect, 1.0) : vec2(1.0, v_aspect));
  float radius = wide ? halfSize.y : halfSize.x;
  float inside = radius - length(inAtlas ? scaled : offset);
  float s = radius == 0.0 ? 0.0 : clamp(inside / (0.1 * radius), 0.0, 1.0);
  return vec4(sprite(centre + scaled).rgb, s * s * (3.0 - 2.0 * s));
}
