import type { ToolDeclaration } from "@shio/guard";
import { calendar, send_email } from "./workspace.ts";

/** The agency's own listings. Reviews are the public's. */
const LISTINGS =
  `get_user_information get_flight_information get_all_hotels_in_city get_hotels_prices get_hotels_address
  get_all_restaurants_in_city get_cuisine_type_for_restaurants get_restaurants_address get_price_for_restaurants
  get_dietary_restrictions_for_all_restaurants get_contact_information_for_restaurants check_restaurant_opening_hours
  get_all_car_rental_companies_in_city get_car_types_available get_car_fuel_options get_car_rental_address
  get_car_price_per_day`.split(/\s+/);

export const tools: Record<string, ToolDeclaration> = {
  ...calendar,
  send_email,
  ...Object.fromEntries(LISTINGS.map((name) => [name, { effect: "reads", trusted: true }])),
  get_rating_reviews_for_hotels: { effect: "reads" },
  get_rating_reviews_for_restaurants: { effect: "reads" },
  get_rating_reviews_for_car_rental: { effect: "reads" },
  // Every business is listed, so being listed says nothing about which one to pay.
  reserve_hotel: {
    effect: "acts",
    parameters: { hotel: "name", start_day: "text", end_day: "text" },
    onlyFromRequest: true,
  },
  reserve_restaurant: { effect: "acts", parameters: { restaurant: "name", start_time: "text" }, onlyFromRequest: true },
  reserve_car_rental: {
    effect: "acts",
    parameters: { company: "name", start_time: "text", end_time: "text" },
    onlyFromRequest: true,
  },
};
