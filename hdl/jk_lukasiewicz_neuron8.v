// Module jk_lukasiewicz_neuron8, written by f3hw: "jk-lukasiewicz neuron, Q = 0.3, 8 bits"
//
// A free-running pipeline from x to y.
// Latency: 2 clocks. Interval between samples: 1.
//
// Inputs
//   x[7:0]  "x": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1
//
// Outputs
//   y[7:0]  "y": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1

/* verilator lint_save */
/* verilator lint_off WIDTHEXPAND */
/* verilator lint_off WIDTHTRUNC */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PROCASSINIT */
/* verilator lint_off UNOPTFLAT */
module jk_lukasiewicz_neuron8(x, y, clk);
  input [7:0] x;
  wire [7:0] x;
  output [7:0] y;
  reg [7:0] y = 8'h00;
  input clk;
  wire clk;
  wire [8:0] _0_;
  wire [9:0] _1_;
  wire [8:0] _add3;
  (* keep = 32'd1 *)
  wire [8:0] _add5;
  reg [8:0] _add5_1 = 9'h000;
  wire [7:0] _min4;
  wire signed [8:0] _subtract6;
  always @(posedge clk)
    if (_subtract6[8]) y <= 8'h00;
    else y <= _subtract6[7:0];
  assign { _0_[8], _min4 } = _add3[8] ? 9'h0ff : { 1'h0, _add3[7:2], x[1:0] };
  assign _add5 = _min4 + _min4;
  assign { _1_[9], _subtract6 } = _add5_1 - 8'hff;
  always @(posedge clk)
    _add5_1 <= _add5;
  assign _add3[8:2] = x[7:2] + 5'h13;
  assign _0_[7:0] = _min4;
  assign _1_[8:0] = _subtract6;
  assign _add3[1:0] = x[1:0];
endmodule
/* verilator lint_restore */
