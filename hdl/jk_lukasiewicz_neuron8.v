// Module jk_lukasiewicz_neuron8, written by f3hw: "jk-lukasiewicz neuron, Q = 0.3, 8 bits"
//
// A free-running pipeline from x to y.
// Latency: 3 clocks. Interval between samples: 1.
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
  wire [7:0] _00_;
  wire [16:0] _01_;
  wire [9:0] _02_;
  wire [7:0] _03_;
  (* keep = 32'd1 *)
  wire [8:0] _add5;
  (* keep = 32'd1 *)
  wire [15:0] _chain5;
  wire _guard5;
  wire _is_known;
  wire \_._is_known$14 ;
  wire [7:0] _known;
  wire [7:0] \_._known$15 ;
  reg [7:0] _min4_1 = 8'h00;
  wire signed [8:0] _subtract6;
  reg signed [8:0] _subtract6_2 = 9'h000;
  always @(posedge clk)
    if (_chain5[15]) _min4_1 <= 8'hff;
    else _min4_1 <= { _chain5[14:9], x[1:0] };
  always @(posedge clk)
    if (_subtract6_2[8]) y <= 8'h00;
    else y <= _subtract6_2[7:0];
  assign { _02_[9], _subtract6 } = _add5 - 8'hff;
  assign _03_ = _min4_1 ^ _min4_1;
  assign _is_known = _03_ === 1'h0;
  assign _known = _is_known ? _min4_1 : 8'h00;
  assign _00_ = x ^ x;
  assign \_._is_known$14  = _00_ === 1'h0;
  assign \_._known$15  = \_._is_known$14  ? x : 8'h00;
  assign _guard5 = 1'h0 >> _known;
  assign { _01_[16], _chain5[15:9], _add5 } = { \_._known$15 [7:2], 1'h0, _known } + { _guard5, 6'h13, _guard5, _known };
  always @(posedge clk)
    _subtract6_2 <= _subtract6;
  assign _chain5[8:0] = _add5;
  assign _02_[8:0] = _subtract6;
  assign _01_[15:0] = { _chain5[15:9], _add5 };
endmodule
/* verilator lint_restore */
