in vec4 v_point;
in vec4 v_stored;
in vec4 v_source;
in vec3 v_page;

vec4 shade() {
  vec2 wanted = min(max(v_point.zw, v_source.xy), v_source.zw);
  vec2 stored = min(max(wanted, v_stored.xy), v_stored.zw);
  // What was trimmed away is clear, whatever the page holds there.
  vec2 kept = max(1.0 - abs(wanted - stored), 0.0);
  float circle = smoothstep(0.0, $feather, 1.0 - length(v_point.xy));
  vec4 color = sprite(stored / v_page.xy);
  return vec4(color.rgb, color.a * kept.x * kept.y * circle * v_page.z);
}
